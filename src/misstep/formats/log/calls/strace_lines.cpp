#include "misstep/formats/log/calls/strace_lines.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/calls/strace_calls.hpp"

namespace misstep {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
/// Above the largest process id of Linux; a larger number at the start of a line is a time.
constexpr std::int64_t kMaxPid = 1 << 23;

std::string_view take(std::string_view& text, std::size_t length) {
  const std::string_view taken = text.substr(0, length);
  text = trim(text.substr(taken.size()));
  return taken;
}

std::size_t past(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == kNowhere ? at : at + mark.size();
}

/// Takes "123 ", "[pid 123] " or "123<name> ".
std::int64_t take_pid(std::string_view& line) {
  if (line.starts_with("[pid ")) {
    const std::string_view inside = trim(take(line, past(line, "]")).substr(5));
    return parse_integer(inside.substr(0, inside.find_first_not_of(kDigits))).value_or(0);
  }
  const std::size_t end = line.find_first_not_of(kDigits);
  if (end == kNowhere || (!is_space(line[end]) && line[end] != '<')) return 0;
  const std::int64_t pid = parse_integer(line.substr(0, end)).value_or(0);
  take(line, line[end] == '<' ? past(line, ">") : end);
  return pid < kMaxPid ? pid : 0;
}

struct Stamps {
  std::string_view address;
  std::optional<double> seconds;
};

/// Of "12:00:01.5" or "1700000000.5". A small number is relative to the line before, and counts as none.
std::optional<double> seconds_of(std::string_view stamp) {
  double seconds = 0;
  for (const std::string_view part : split(trim(stamp), ':')) {
    double value = 0;
    std::from_chars(part.data(), part.data() + part.size(), value);
    seconds = 60 * seconds + value;
  }
  return seconds > kMaxPid || stamp.find(':') != kNowhere ? std::optional(seconds) : std::nullopt;
}

/// Takes times, and numbers in brackets.
Stamps take_stamps(std::string_view& line) {
  Stamps stamps;
  while (!line.empty() && (is_digit(line[0]) || line[0] == '[' || line.starts_with("(+"))) {
    const std::string_view stamp = take(line, past(line, line[0] == '[' ? "]" : line[0] == '(' ? ")" : " "));
    if (stamp[0] == '[' && stamp.size() >= 10) stamps.address = stamp.substr(1, stamp.size() - 2);
    if (is_digit(stamp[0]) && !stamps.seconds) stamps.seconds = seconds_of(stamp);
  }
  return stamps;
}

/// The length of "</a b>", "</dev/null<char 1:3>>" or "<TCP:[a:1->b:2]>". In a path, strace escapes < and >.
std::size_t annotation_length(std::string_view text) {
  const bool is_path = text.starts_with("</");
  std::size_t at = 0;
  for (int depth = 0; at < text.size() && (at == 0 || depth > 0); ++at) {
    if (text[at] == '"' && !is_path) at += string_length(text.substr(at)) - 1;
    if (text[at] == '<') ++depth;
    if (text[at] == '>' && (is_path || text[at - 1] != '-')) --depth;
  }
  return at;
}

/// `text` without what `-y` writes after each descriptor, which may hold any character.
std::string without_annotations(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find_first_of("\"<")) != kNowhere;) {
    plain += text.substr(0, at);
    text.remove_prefix(at);
    const bool annotates = text[0] == '<' && text.size() > 1 && text[1] != '<' && !plain.empty() &&
                           (is_digit(plain.back()) || plain.ends_with("AT_FDCWD"));
    const std::size_t length = text[0] == '"' ? string_length(text) : annotates ? annotation_length(text) : 1;
    if (!annotates) plain += text.substr(0, length);
    text.remove_prefix(length);
  }
  return plain.append(text);
}

/// Where the result begins: after the last ")", spaces and "= ".
std::size_t find_result(std::string_view text) {
  for (std::size_t at = text.rfind(" = "); at != kNowhere && at > 0; at = text.rfind(" = ", at - 1)) {
    if (trim(text.substr(0, at)).ends_with(')')) return at + 3;
  }
  return kNowhere;
}

bool starts_call(std::string_view line) {
  const auto stop = std::ranges::find_if_not(line, is_word);
  return stop != line.begin() && stop != line.end() && *stop == '(';
}

/// On standard error, strace goes on where the program has left a line unfinished: "working... close(3) = 0".
std::string_view without_program_output(std::string_view line) {
  std::string_view own = line;
  take_pid(own);
  take_stamps(own);
  if (own.starts_with("<... ") || own.starts_with('>')) return line;
  if (starts_call(own)) {
    const std::string_view name = own.substr(0, own.find('('));
    if (const std::string_view known = call_at_end(name); known.empty() || known == name) return line;
  }
  if (const std::size_t at = line.find("[pid "); at != kNowhere) return line.substr(at);
  if (const std::size_t at = line.find("<... "); at != kNowhere) return line.substr(at);
  for (std::size_t open = line.find('('); open != kNowhere; open = line.find('(', open + 1)) {
    const std::string_view name = call_at_end(line.substr(0, open));
    if (!name.empty()) return line.substr(open - name.size());
  }
  return line;
}

}  // namespace

std::size_t string_length(std::string_view text) {
  std::size_t close = 1;
  while (close < text.size() && text[close] != '"') close += text[close] == '\\' ? 2 : 1;
  return std::min(close + 1, text.size());
}

std::optional<SystemCall> StraceLines::read(std::string_view line, std::size_t number) {
  const std::string joined = cut_.empty() ? std::string() : std::exchange(cut_, {}).append(line);
  line = trim(joined.empty() ? line : joined);
  if (const std::size_t message = line.rfind("strace: Process ");
      message != kNowhere && line.ends_with("tached")) {
    cut_ = line.substr(0, message);
    return std::nullopt;
  }
  line = without_program_output(line);
  const std::int64_t pid = take_pid(line);
  const auto [address, seconds] = take_stamps(line);
  if (line.starts_with("<... ")) return resume(pid, line.substr(5), number);
  if (line.starts_with("+++ exited") || line.starts_with("+++ killed")) {
    return SystemCall{
        .pid = pid, .name = SystemCall::kExit, .seconds = seconds, .first_line = number, .last_line = number};
  }
  if (line.empty() || line.starts_with("---") || line.starts_with("+++") || line.starts_with('>'))
    return std::nullopt;

  const std::string plain = without_annotations(line);
  line = plain;
  const bool unfinished = line.ends_with(" ...>");
  if (!starts_call(line) || (!unfinished && find_result(line) == kNowhere)) {
    ++foreign_lines_;
    return std::nullopt;
  }
  Half& half = unfinished ? unfinished_[pid] : whole_;
  half.text = unfinished ? line.substr(0, line.rfind(" <")) : line;
  half.address = address;
  half.seconds = seconds;
  half.line = number;
  return unfinished ? std::nullopt : std::optional(parse_whole(pid, number));
}

std::optional<SystemCall> StraceLines::resume(std::int64_t pid, std::string_view rest, std::size_t number) {
  const std::string opening = std::string(rest.substr(0, rest.find(' '))) + "(";
  // On standard error, strace prints ids only while there are several processes, so one half may lack it.
  auto half = unfinished_.contains(pid) ? unfinished_.find(pid) : unfinished_.find(0);
  if (half == unfinished_.end() && pid == 0) {
    half = std::ranges::find_if(unfinished_,
                                [&](const auto& entry) { return entry.second.text.starts_with(opening); });
  }
  if (half == unfinished_.end() || !half->second.text.starts_with(opening)) return std::nullopt;
  pid = std::max(pid, half->first);
  whole_ = std::move(unfinished_.extract(half).mapped());
  whole_.text += without_annotations(rest.substr(std::min(past(rest, ">"), rest.size())));
  return parse_whole(pid, number);
}

std::optional<SystemCall> StraceLines::take_unfinished() {
  if (unfinished_.empty()) return std::nullopt;
  auto half = unfinished_.extract(unfinished_.begin());
  whole_ = std::move(half.mapped());
  whole_.text += ") = ?";
  return parse_whole(half.key(), whole_.line);
}

bool StraceLines::awaits(bool (*matters)(std::string_view)) const {
  return std::ranges::any_of(unfinished_, [&](const auto& entry) {
    const std::string_view text = entry.second.text;
    return matters(text.substr(0, text.find('(')));
  });
}

SystemCall StraceLines::parse_whole(std::int64_t pid, std::size_t number) const {
  std::string_view text = whole_.text;
  SystemCall call{.pid = pid,
                  .address = whole_.address,
                  .seconds = whole_.seconds,
                  .first_line = whole_.line,
                  .last_line = number};
  call.name = text.substr(0, text.find('('));
  text.remove_prefix(call.name.size() + 1);
  call.arguments = take(text, find_result(text));
  const std::vector<std::string_view> words = split_words(text);
  if (!words.empty()) call.result = parse_integer(words[0].substr(0, words[0].find('(')));
  if (words.size() > 1 && words[1].starts_with('E')) call.error = words[1];
  return call;
}

}  // namespace misstep
