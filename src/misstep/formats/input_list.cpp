#include "misstep/formats/input_list.hpp"

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

bool is_separator(char c) { return c == ',' || c == '\n'; }

std::string take_quoted(std::string_view& text) {
  std::string name;
  std::size_t at = 1;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text.substr(at, 2) == "\\\"" || text.substr(at, 2) == "\\\\") ++at;
    name += text[at];
  }
  if (at == text.size()) throw UsageError("the quote in the input " + excerpt(text) + " is not closed");
  text.remove_prefix(at + 1);
  while (!text.empty() && !is_separator(text[0]) && is_space(text[0])) text.remove_prefix(1);
  if (!text.empty() && !is_separator(text[0]))
    throw UsageError("a comma is missing after the input " + excerpt(name));
  return name;
}

std::string take_bare(std::string_view& text) {
  std::size_t depth = 0;
  std::size_t at = 0;
  for (; at < text.size() && (depth > 0 || !is_separator(text[at])); ++at) {
    if (text[at] == '(' || text[at] == '[' || text[at] == '{') ++depth;
    if ((text[at] == ')' || text[at] == ']' || text[at] == '}') && depth > 0) --depth;
  }
  if (depth > 0)
    throw UsageError("a bracket in the inputs " + excerpt(text) +
                     " is not closed; put such a name in double quotes");
  const std::string_view name = trim(text.substr(0, at));
  text.remove_prefix(at);
  return std::string(name);
}

}  // namespace

std::vector<std::string> parse_input_list(std::string_view text) {
  std::vector<std::string> names;
  while (!(text = trim(text)).empty()) {
    std::string name = text[0] == '"' ? take_quoted(text) : take_bare(text);
    if (!name.empty()) names.push_back(std::move(name));
    if (!text.empty()) text.remove_prefix(1);
  }
  return names;
}

}  // namespace misstep
