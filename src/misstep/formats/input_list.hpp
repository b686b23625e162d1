#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace misstep {

/// The names in a list such as `SYN, ACK(V,V,0), "a,b"`. Commas and line ends separate, except inside
/// brackets. A name that starts with a double quote ends with the next, and `\"` and `\\` stand for those
/// characters in it. Space around a name and empty names are dropped. Throws `UsageError` if a bracket or
/// quote stays open.
[[nodiscard]] std::vector<std::string> parse_input_list(std::string_view text);

}  // namespace misstep
