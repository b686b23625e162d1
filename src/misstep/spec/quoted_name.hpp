#pragma once

#include <string>

#include "misstep/base/scanner.hpp"

namespace misstep {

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
