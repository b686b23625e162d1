#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The only ways in which a user's text gets into source code.

namespace misstep::test_code {

/// A literal for C and C++ with just the bytes of `text`. Characters that cannot be seen are escaped.
[[nodiscard]] std::string c_string(std::string_view text);
/// The same for Python. `text` is UTF-8.
[[nodiscard]] std::string python_string(std::string_view text);

/// `prefix` and the ASCII letters and digits of `text`, with one `_` for each run of other characters.
[[nodiscard]] std::string identifier(std::string_view prefix, std::string_view text);
/// One for each of `names`, and all different.
[[nodiscard]] std::vector<std::string> identifiers(std::string_view prefix,
                                                   std::span<const std::string> names);

/// Paragraphs as lines that start with `margin`. What could end or continue a comment in any of the languages
/// becomes `_`.
[[nodiscard]] std::string comment(std::string_view margin, std::span<const std::string> paragraphs);

}  // namespace misstep::test_code
