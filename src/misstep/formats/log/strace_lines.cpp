#include "misstep/formats/log/strace_lines.hpp"

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/strace_calls.hpp"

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

/// Takes times and numbers in brackets, and returns the address among them.
std::string_view take_stamps(std::string_view& line) {
  std::string_view address;
  while (!line.empty() && (is_digit(line[0]) || line[0] == '[' || line.starts_with("(+"))) {
    const std::string_view stamp = take(line, past(line, line[0] == '[' ? "]" : line[0] == '(' ? ")" : " "));
    if (stamp[0] == '[' && stamp.size() >= 10) address = stamp.substr(1, stamp.size() - 2);
  }
  return address;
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
  const std::string_view address = take_stamps(line);
  if (line.starts_with("<... ")) return resume(pid, line.substr(5), number);
  if (line.empty() || line.starts_with("---") || line.starts_with("+++") || line.starts_with('>'))
    return std::nullopt;

  const bool unfinished = line.ends_with(" ...>");
  if (!starts_call(line) || (!unfinished && find_result(line) == kNowhere)) {
    ++foreign_lines_;
    return std::nullopt;
  }
  Half& half = unfinished ? unfinished_[pid] : whole_;
  half.text = unfinished ? line.substr(0, line.rfind(" <")) : line;
  half.address = address;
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
  whole_.text += rest.substr(std::min(past(rest, ">"), rest.size()));
  return parse_whole(pid, number);
}

std::optional<SystemCall> StraceLines::take_unfinished() {
  if (unfinished_.empty()) return std::nullopt;
  auto half = unfinished_.extract(unfinished_.begin());
  whole_ = std::move(half.mapped());
  whole_.text += ") = ?";
  return parse_whole(half.key(), whole_.line);
}

SystemCall StraceLines::parse_whole(std::int64_t pid, std::size_t number) const {
  std::string_view text = whole_.text;
  SystemCall call{.pid = pid, .address = whole_.address, .first_line = whole_.line, .last_line = number};
  call.name = text.substr(0, text.find('('));
  text.remove_prefix(call.name.size() + 1);
  call.arguments = take(text, find_result(text));
  const std::vector<std::string_view> words = split_words(text);
  if (!words.empty()) call.result = parse_integer(words[0].substr(0, words[0].find('<')));
  if (words.size() > 1 && words[1].starts_with('E')) call.error = words[1];
  return call;
}

}  // namespace misstep
