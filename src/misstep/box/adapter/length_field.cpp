#include "misstep/box/adapter/length_field.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/error.hpp"

namespace misstep::adapter {
namespace {

constexpr unsigned kMore = 0x80;
constexpr std::size_t kLongestVarint = 8;

}  // namespace

std::optional<LengthField> LengthField::named(std::string_view name) {
  if (name == "varint") return LengthField{};
  for (std::size_t size = 1; size <= 4; ++size) {
    if (name == fmt::format("u{}", 8 * size)) return LengthField{size, false};
    if (name == fmt::format("u{}le", 8 * size)) return LengthField{size, true};
  }
  return std::nullopt;
}

std::string LengthField::encode(std::uint64_t length) const {
  std::string field;
  if (bytes == 0) {
    for (; length >= kMore; length >>= 7) field += static_cast<char>(length | kMore);
    return field + static_cast<char>(length);
  }
  if (length >> (8 * bytes) != 0)
    throw NoVerdict(fmt::format("a length of {} does not fit in u{}", length, 8 * bytes));
  for (std::size_t i = 0; i < bytes; ++i) field += static_cast<char>(length >> (8 * i));
  if (!little_endian) std::reverse(field.begin(), field.end());
  return field;
}

std::optional<LengthField::Decoded> LengthField::decode(std::string_view data) const {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < data.size(); ++i) {
    const std::uint64_t byte = static_cast<unsigned char>(data[i]);
    if (bytes == 0) {
      value |= (byte % kMore) << (7 * i);
    } else {
      value = little_endian ? value | (byte << (8 * i)) : (value << 8) | byte;
    }
    if (bytes == 0 ? byte < kMore || i + 1 == kLongestVarint : i + 1 == bytes) return Decoded{value, i + 1};
  }
  return std::nullopt;
}

}  // namespace misstep::adapter
