#include "misstep/report/code/source_text.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cstdint>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep::test_code {
namespace {

/// Calls `visit(bytes, character)` for each character. A byte that is no UTF-8 is a negative one.
template <class Visit>
void each_character(std::string_view text, Visit visit) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    UChar32 character = 0;
    U8_NEXT(bytes, at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    visit(text.substr(start, at - start), character);
  }
}

/// Not so line ends, or the marks that reorder text on a screen.
bool is_visible(UChar32 character) {
  return character == ' ' || (character > 0 && (U_GET_GC_MASK(character) & (U_GC_C_MASK | U_GC_Z_MASK)) == 0);
}

}  // namespace

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  each_character(text, [&literal](std::string_view bytes, UChar32 character) {
    const bool in_trigraph = character == '?' && literal.back() == '?';
    if (character == '"' || character == '\\' || in_trigraph) literal += '\\';
    if (is_visible(character)) {
      literal += bytes;
      return;
    }
    // Octal, as a hexadecimal escape would swallow the digits that follow it.
    for (const char byte : bytes) literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  });
  return literal + '"';
}

std::string python_string(std::string_view text) {
  static constexpr UChar32 kReplacement = 0xFFFD;
  std::string literal = "\"";
  each_character(text, [&literal](std::string_view bytes, UChar32 character) {
    if (character == '"' || character == '\\') literal += '\\';
    if (is_visible(character)) {
      literal += bytes;
    } else if (character > 0xFFFF) {
      literal += fmt::format("\\U{:08x}", character);
    } else {
      literal += fmt::format("\\u{:04x}", character < 0 ? kReplacement : character);
    }
  });
  return literal + '"';
}

std::string identifier(std::string_view prefix, std::string_view text) {
  constexpr std::size_t kLongest = 50;  // C99 tells names apart by their first 63 characters
  std::string name(prefix);
  for (const char c : text.substr(0, kLongest)) {
    const bool plain = is_word(c) && c != '_' && (c & 0x80) == 0;
    if (plain || !name.ends_with('_')) name += plain ? c : '_';
  }
  if (name.ends_with('_') && name.size() > prefix.size()) name.pop_back();
  return name;
}

std::vector<std::string> identifiers(std::string_view prefix, std::span<const std::string> names) {
  std::vector<std::string> all;
  std::set<std::string> taken{std::string(prefix)};
  for (const std::string& name : names) {
    std::string own = identifier(prefix, name);
    while (!taken.insert(own).second) own += fmt::format("{}{}", own.ends_with('_') ? "" : "_", all.size());
    all.push_back(std::move(own));
  }
  return all;
}

std::string comment(std::string_view margin, std::span<const std::string> paragraphs) {
  constexpr std::size_t kWidth = 100;
  std::string text;
  for (const std::string& paragraph : paragraphs) {
    std::string safe;
    each_character(paragraph, [&safe](std::string_view bytes, UChar32 character) {
      const bool is_syntax = character == '*' || character == '\\' || character == '?';
      safe += is_space(bytes[0]) ? " " : is_syntax || !is_visible(character) ? "_" : bytes;
    });
    std::string line(margin);
    for (const std::string_view word : split_words(safe)) {
      if (line.size() + 1 + word.size() > kWidth && line != margin)
        text += std::exchange(line, margin) + '\n';
      line.append(" ").append(word);
    }
    text += fmt::format("{}\n{}\n", line, margin);
  }
  return text;
}

}  // namespace misstep::test_code
