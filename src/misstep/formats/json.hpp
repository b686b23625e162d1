#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "misstep/base/error.hpp"

// Slow to compile: include it in source files that read or write JSON, never in headers.

namespace misstep {

using Json = nlohmann::ordered_json;

/// JSON without white space. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_text(const Json& value);
/// The same, with a line end.
[[nodiscard]] std::string json_line(const Json& value);

/// `text`, which begins at `start`, as JSON. Throws `InputError` with the line of the fault.
[[nodiscard]] Json parse_json(std::string_view text, const Location& start);

}  // namespace misstep
