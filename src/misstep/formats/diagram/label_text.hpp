#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace misstep {

/// White space in a diagram, as in one copied from a web page.
inline constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

/// Replaces Mermaid's entity codes, such as `#59;` and `#quot;`.
[[nodiscard]] std::string decode_entities(std::string_view text);
/// The length of the entity code that `text` starts with, or 0.
[[nodiscard]] std::size_t entity_length(std::string_view text);
/// What `decode_entities` turns into `text`.
[[nodiscard]] std::string keep_entities(std::string_view text);

/// A label without the marks of emphasis and colour, with `\n` for each line break, and with Mermaid's
/// entity codes for those of HTML and PlantUML.
[[nodiscard]] std::string without_markup(std::string_view label);

}  // namespace misstep
