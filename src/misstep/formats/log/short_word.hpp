#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace misstep {

/// Up to 16 bytes of text, as far as the first blank or control character, held in two numbers. Finding its
/// end, hashing it and comparing it take no branch.
struct ShortWord {
  static_assert(std::endian::native == std::endian::little);
  static constexpr int kBytes = 16;

  std::uint64_t low = 0;
  std::uint64_t high = 0;
  int length = 0;

  /// Reads all `kBytes` bytes at `text`.
  [[nodiscard]] static ShortWord at(const char* text) {
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), text, kBytes);
    const std::uint64_t low_stops = stops(halves[0]);
    const std::uint64_t high_stops = stops(halves[1]);
    const std::uint64_t goes_on = low_stops == 0 ? ~std::uint64_t{0} : 0;
    return {halves[0] & before_first(low_stops), halves[1] & before_first(high_stops) & goes_on,
            (std::countr_zero(low_stops) + (std::countr_zero(high_stops) & static_cast<int>(goes_on))) >> 3};
  }

  [[nodiscard]] std::size_t hash(int bits) const {
    return ((low + 31 * high) * 0x9e3779b97f4a7c15) >> (64 - bits);
  }
  bool operator==(const ShortWord&) const = default;

 private:
  /// The lowest bit set is the top bit of the first byte that is at most a blank.
  static std::uint64_t stops(std::uint64_t bytes) {
    return (bytes - 0x2121212121212121) & ~bytes & 0x8080808080808080;
  }
  static std::uint64_t before_first(std::uint64_t marks) { return ((marks & -marks) >> 7) - 1; }
};

}  // namespace misstep
