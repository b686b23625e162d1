#include "cli/terminal.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <set>

#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {
namespace {

class Terminal final : public Supervisor {
 public:
  void progress(const std::function<std::string()>& line) override {
    if (next_progress.load(std::memory_order_relaxed) == Budget::kForever || now() < next_progress) return;
    next_progress = now() + 0.2;
    progress_shown = true;
    // Wrapping is off while the line is written, so that a narrow terminal still shows one line.
    std::fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", line().c_str());
  }

  void note(const std::string& text) override { cli::note(text); }

  std::atomic<double> next_progress{Budget::kForever};
  std::atomic<bool> progress_shown{false};
  std::set<std::string> flags;
};

Terminal the_terminal;

// Users' own text stands in double quotes, and stays as it is.
std::string with_flags(std::string_view text) {
  std::string spelled;
  for (std::size_t open = 0; (open = text.find_first_of("`\"")) != std::string_view::npos;) {
    const std::size_t close = text.find(text[open], open + 1);
    if (close == std::string_view::npos) break;
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    const std::string_view name = inside.substr(0, inside.find(' '));
    const std::string flag = "--" + replace_all(name, "_", "-");
    if (text[open] == '`' && the_terminal.flags.contains(flag)) {
      spelled.append(text.substr(0, open)).append(flag).append(inside.substr(name.size()));
    } else {
      spelled.append(text.substr(0, close + 1));
    }
    text.remove_prefix(close + 1);
  }
  return spelled.append(text);
}

}  // namespace

Supervisor& terminal() { return the_terminal; }

void show_progress() { the_terminal.next_progress = now() + 0.5; }

void clear_progress() {
  if (the_terminal.progress_shown.exchange(false)) std::fputs("\r\033[K", stderr);
}

void spell_as_flags(const Options& options) {
  for (const Options::Entry& entry : options.entries()) {
    for (const std::string_view name : split(entry.names, ',')) the_terminal.flags.emplace(name);
  }
}

void note(const std::string& text) {
  clear_progress();
  std::fprintf(stderr, "%s\n", with_flags(text).c_str());
}

void print(std::string_view text) { write_output("-", text); }

void write_output(const std::string& path, std::string_view text) {
  clear_progress();
  write_file(path, text);
}

}  // namespace misstep::cli
