#include <filesystem>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/readers.hpp"
#include "misstep/formats/log/short_word.hpp"
#include "misstep/spec/quoted_name.hpp"

namespace misstep {
namespace {

/// Names apart by white space: `open`, `open@A1`, `"Send Fine"@A2`.
class PlainReader {
 public:
  PlainReader(LogBuilder& log, bool case_a_line) : log_(log), case_a_line_(case_a_line) {}

  void read() {
    TextReader text = log_.open_text();
    std::string unfinished;
    bool first = true;
    for (std::string_view piece = text.next(); !piece.empty(); piece = text.next()) {
      log_.check();
      unfinished += piece;
      unfinished.erase(0, scan(unfinished));
      if (std::exchange(first, false)) expect_rest(piece.size());
      if (unfinished.size() > kMaxName) log_.fail(line_, "an event's name is over the limit of 65,536 bytes");
    }
    scan(unfinished + '\n');
  }

 private:
  static constexpr std::size_t kMaxName = 1 << 16;
  static constexpr int kRecentBits = 12;

  struct Recent {
    ShortWord word;
    Id event = kNone;
  };

  /// Guesses from the `bytes` read so far, with an eighth to spare.
  void expect_rest(std::size_t bytes) {
    std::error_code failed;
    const std::uintmax_t size = std::filesystem::file_size(log_.path(), failed);
    if (!failed) log_.expect_events(size / bytes * log_.events_in_file() / 8 * 9);
  }

  /// Adds the names that end within `text`, and returns where the rest begins. The string's final NUL stops
  /// the inner loop, as any control character does.
  std::size_t scan(const std::string& text) {
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at != end;) {
      at = add_recent(at, end);
      if (is_space(*at)) {
        if (*at++ == '\n') next_line();
        continue;
      }
      if (at == end) break;
      const char* const first = at;
      while (static_cast<unsigned char>(*at) > ' ' && *at != '@') ++at;
      if (is_space(*at) && *first != '"') {
        const Id event = add_bare({first, at});
        if (end - first < ShortWord::kBytes) continue;
        const ShortWord word = ShortWord::at(first);
        if (word.length < ShortWord::kBytes) recent_[word.hash(kRecentBits)] = {word, event};
        continue;
      }
      const std::size_t length = add_unusual({first, end});
      if (length == 0) return static_cast<std::size_t>(first - text.data());
      at = first + length;
    }
    return text.size();
  }

  /// The quick way through a long trace: adds plain names that were seen lately, each with one blank after
  /// it.
  [[gnu::flatten]] const char* add_recent(const char* at, const char* end) {
    while (end - at >= ShortWord::kBytes && case_ != kNone) {
      const ShortWord word = ShortWord::at(at);
      const Recent& recent = recent_[word.hash(kRecentBits)];
      if (recent.event == kNone || recent.word != word || !is_space(at[word.length])) break;
      log_.add(case_, recent.event, line_);
      at += word.length + 1;
      if (at[-1] == '\n') next_line();
    }
    return at;
  }

  /// Adds the quoted or labelled name that starts `text` and returns its length, or 0 if it is unfinished.
  std::size_t add_unusual(std::string_view text) {
    const bool quoted = text[0] == '"';
    const std::size_t stop = quoted ? text.find_first_of("\"\n", 1) : 0;
    const std::size_t end = text.find_first_of(" \t\n\v\f\r", stop);
    if (end == std::string_view::npos) return 0;
    const std::string_view word = text.substr(0, end);
    if (word.find('\0') != std::string_view::npos) log_.fail(line_, "this is not text: it holds a NUL byte");
    const std::size_t mark = std::min(word.find('@', stop + 1), end);
    if (quoted && (text[stop] != '"' || stop == 1 || mark != stop + 1)) {
      log_.fail(line_, "expected a name in double quotes, found " + excerpt(word));
    }
    quoted ? add(word.substr(1, stop - 1)) : add_bare(word.substr(0, mark));
    if (mark < end) log_.set_label(word.substr(mark + 1));
    return end;
  }

  Id add_bare(std::string_view name) {
    if (has_no_break_space(name)) log_.fail(line_, no_break_space_in(name));
    return add(name);
  }

  Id add(std::string_view name) {
    if (case_ == kNone) case_ = log_.new_case(case_a_line_ ? std::to_string(line_) : "", line_);
    const Id event = log_.event_named(name);
    log_.add(case_, event, line_);
    return event;
  }

  void next_line() {
    ++line_;
    if (case_a_line_ && case_ != kNone) log_.end_case(std::exchange(case_, kNone));
  }

  LogBuilder& log_;
  bool case_a_line_;
  Id case_ = kNone;
  std::size_t line_ = 1;
  std::vector<Recent> recent_ = std::vector<Recent>(1 << kRecentBits);  // by hash
};

}  // namespace

void read_plain_events(LogBuilder& log, bool case_a_line) { PlainReader(log, case_a_line).read(); }

}  // namespace misstep
