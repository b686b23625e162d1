#pragma once

#include <string>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep {

/// Text pasted from a page has them where it seems to have spaces, so a name without quotes may not.
[[nodiscard]] inline bool has_no_break_space(std::string_view name) {
  return name.find("\u00a0") != std::string_view::npos;
}

[[nodiscard]] inline std::string no_break_space_in(std::string_view name) {
  return excerpt(name) + " holds a no-break space; write a plain one, or put the name in double quotes";
}

/// Takes an event's name in double quotes, in which `\"` and `\\` stand for a quote and a backslash.
[[nodiscard]] inline std::string quoted_name(Scanner& scanner) {
  const std::string_view text = scanner.quoted();
  std::string name;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\')) ++at;
    name += text[at];
  }
  if (name.empty()) scanner.fail("an event's name is empty");
  return name;
}

}  // namespace misstep
