#include "misstep/formats/import/label.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"

namespace misstep::import {
namespace {

constexpr std::size_t kNotInLabel = std::string_view::npos;

/// The first of `wanted` from `at` on that is outside brackets and entity codes.
std::size_t find_outside(std::string_view text, std::string_view wanted, std::size_t at) {
  for (int depth = 0; at < text.size(); at += std::max<std::size_t>(1, entity_length(text.substr(at)))) {
    if (depth == 0 && wanted.find(text[at]) != kNotInLabel) return at;
    if (text[at] == '(' || text[at] == '[') ++depth;
    if ((text[at] == ')' || text[at] == ']') && depth > 0) --depth;
  }
  return kNotInLabel;
}

std::string on_one_line(std::string_view text) {
  std::string line(text);
  for (const char* line_break : {"\\n", "<br>", "<br/>", "<br />"}) line = replace_all(line, line_break, " ");
  const std::vector<std::string_view> words = split_words(line);
  return join(std::vector<std::string>(words.begin(), words.end()), " ");
}

/// The slash before the action.
std::size_t find_slash(std::string_view line) {
  const std::size_t slash = find_outside(line, "/", 0);
  if (slash == kNotInLabel || line.substr(slash).starts_with("/ ")) return slash;
  for (const std::string_view method : {"GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "HEAD ", "OPTIONS "}) {
    if (line.substr(0, slash).ends_with(method)) return find_outside(line, "/", line.find(' ', slash));
  }
  return slash;
}

}  // namespace

Label split_label(std::string_view text) {
  const std::string line = on_one_line(text);
  const std::size_t slash = find_slash(line);
  Label label;
  std::string_view trigger = trim(std::string_view(line).substr(0, slash));
  if (slash != kNotInLabel) {
    label.action = trim(std::string_view(line).substr(slash + 1));
    label.slash_in_doubt = slash > 0 && is_word(line[slash - 1]) && slash + 1 < line.size() &&
                           is_word(line[slash + 1]) && label.action.find_first_of("(=") == kNotInLabel &&
                           !line.ends_with("++") && !line.ends_with("--");
  }
  if (label.action.starts_with('{') && label.action.ends_with('}'))
    label.action = join(split_action(label.action.substr(1, label.action.size() - 2)), "; ");
  if (const std::size_t open = find_outside(trigger, "[", 0); open != kNotInLabel && trigger.ends_with(']')) {
    label.guard = trim(trigger.substr(open + 1, trigger.size() - open - 2));
    trigger = trim(trigger.substr(0, open));
  }
  label.event = trigger;
  return label;
}

std::vector<std::string> split_events(std::string_view event) {
  std::vector<std::string> events;
  for (std::size_t at = 0; at <= event.size();) {
    const std::size_t end = std::min(find_outside(event, "|", at), event.size());
    events.emplace_back(trim(event.substr(at, end - at)));
    at = end + 1;
  }
  return std::ranges::count(events, "") > 0 ? std::vector{std::string(event)} : events;
}

std::vector<std::string> split_action(std::string_view action) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < action.size();) {
    const std::size_t end = std::min(find_outside(action, ";,", at), action.size());
    if (const std::string_view part = trim(action.substr(at, end - at)); !part.empty())
      parts.emplace_back(part);
    at = end + 1;
  }
  return parts;
}

}  // namespace misstep::import
