#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace misstep {

/// Scrambles 64 bits: the finaliser of SplitMix64. Also a good hash of an integer.
[[nodiscard]] constexpr std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// SplitMix64. The standard distributions differ between libraries; a seed here means the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(seed)) {}

  std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }
  /// Uniform in [0, bound), for a bound of at most 2^32.
  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>((static_cast<__uint128_t>(bits()) * bound) >> 64);
  }
  bool chance(double probability) { return static_cast<double>(bits() >> 11) * 0x1p-53 < probability; }

  template <class Sequence>
  void shuffle(Sequence& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace misstep
