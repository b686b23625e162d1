#include "cli/program/terminal.hpp"

#include <cstdio>

#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {

Terminal& terminal() {
  static Terminal only;
  return only;
}

void Terminal::spell_as_flags(const Options& options) {
  for (const Options::Entry& entry : options.entries()) {
    for (const std::string_view name : split(entry.names, ',')) flags_.emplace(name);
  }
}

// Users' own text stands in double quotes, and stays as it is.
std::string Terminal::spelled(std::string_view text) const {
  std::string done;
  for (std::size_t open = 0; (open = text.find_first_of("`\"")) != std::string_view::npos;) {
    const std::size_t close = text.find(text[open], open + 1);
    if (close == std::string_view::npos) break;
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    const std::string_view name = inside.substr(0, inside.find(' '));
    const std::string flag = "--" + replace_all(name, "_", "-");
    if (text[open] == '`' && flags_.contains(flag)) {
      done.append(text.substr(0, open)).append(flag).append(inside.substr(name.size()));
    } else {
      done.append(text.substr(0, close + 1));
    }
    text.remove_prefix(close + 1);
  }
  return done.append(text);
}

void Terminal::progress(const std::function<std::string()>& line) {
  if (next_progress_.load(std::memory_order_relaxed) == Budget::kForever || now() < next_progress_) return;
  next_progress_ = now() + 0.2;
  progress_shown_ = true;
  // Wrapping is off while the line is written, so that a narrow terminal still shows one line.
  std::fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", line().c_str());
}

void Terminal::clear_progress() {
  if (progress_shown_.exchange(false)) std::fputs("\r\033[K", stderr);
}

void Terminal::note(const std::string& text) {
  clear_progress();
  std::fprintf(stderr, "%s\n", spelled(text).c_str());
}

void Terminal::print(std::string_view text) {
  clear_progress();
  write_file("-", text);
}

}  // namespace misstep::cli
