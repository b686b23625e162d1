#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace misstep::adapter {

/// How a binary protocol writes a length.
struct LengthField {
  static constexpr std::string_view kNames = "u8, u16, u24, u32, u16le, u24le, u32le, varint";

  std::size_t bytes = 0;  ///< 0: seven bits a byte, lowest first, as in MQTT and Protocol Buffers
  bool little_endian = false;

  struct Decoded {
    std::uint64_t value = 0;
    std::size_t bytes = 0;
  };

  [[nodiscard]] static std::optional<LengthField> named(std::string_view name);
  /// Throws `NoVerdict` if `length` does not fit.
  [[nodiscard]] std::string encode(std::uint64_t length) const;
  /// The field at the start of `data`, or nothing if it is not all there.
  [[nodiscard]] std::optional<Decoded> decode(std::string_view data) const;
};

}  // namespace misstep::adapter
