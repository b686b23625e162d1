#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Fits users' names into a column or a picture. Widths count characters, not bytes.

namespace misstep {

[[nodiscard]] std::size_t character_count(std::string_view text);

/// `text`, cut to about `width` where it agrees with all of `rivals`: at its end and at its start. What tells
/// it from them stays, unless that alone is many times too long.
[[nodiscard]] std::string abbreviated(std::string_view text, std::span<const std::string> rivals,
                                      std::size_t width);

/// Each of the distinct `names`, cut to about `width` so that no two look alike.
[[nodiscard]] std::vector<std::string> abbreviations(std::span<const std::string> names, std::size_t width);

/// `text` in lines of at most `width`, broken after a space or punctuation where there is one.
[[nodiscard]] std::vector<std::string> wrapped(std::string_view text, std::size_t width);

}  // namespace misstep
