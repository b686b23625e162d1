#pragma once

#include <string_view>

#include "misstep/model/model.hpp"

namespace misstep {

/// An acceptor for a regular expression over event names, such as `(open (read | write)* close)*`.
/// It knows `|`, `*`, `+`, `?`, `()`, names in double quotes and `#` comments. `start` is where `text`
/// begins.
///
/// After Thompson, "Regular expression search algorithm" (1968): linear in size, with silent edges.
[[nodiscard]] Model parse_regex(std::string_view text, const Location& start);

}  // namespace misstep
