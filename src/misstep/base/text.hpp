#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// An ASCII letter or digit, `_`, or any byte of a character beyond ASCII.
[[nodiscard]] constexpr bool is_word(char c) {
  return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80) != 0;
}

[[nodiscard]] std::string_view trim(std::string_view text);
/// With ASCII letters in lower case.
[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// The runs of characters between white space.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// The whole of `text` as a decimal number, or nothing.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);

/// `text` with control characters spelled out, so that it cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);
/// For messages: printable, cut if long, and in double quotes.
[[nodiscard]] std::string excerpt(std::string_view text);
/// "a, b, c and 12 more"
[[nodiscard]] std::string list_some(std::span<const std::string> names, std::size_t most = 10);
/// One word for a POSIX shell.
[[nodiscard]] std::string shell_quote(std::string_view text);
/// Text for an HTML or XML element or attribute.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// "1,234,567"
[[nodiscard]] std::string grouped(std::uint64_t number);
/// "1 test", "1,200 tests"
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);
/// "40 s", "3 min", "12 days"
[[nodiscard]] std::string duration_text(double seconds);

}  // namespace misstep
