#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/base/large_vector.hpp"
#include "misstep/base/names.hpp"
#include "misstep/base/text.hpp"

namespace misstep {

template <class Number>
[[nodiscard]] Number bytes_at(const char* text) {
  Number number = 0;
  std::memcpy(&number, text, sizeof number);
  return number;
}

/// Two numbers that hold the first and the last bytes of `text`: all of them, if there are at most 16.
[[nodiscard]] [[gnu::always_inline]] inline std::pair<std::uint64_t, std::uint64_t> ends_of(
    std::string_view text) {
  const char* const first = text.data();
  const std::size_t size = text.size();
  if (size >= 8) return {bytes_at<std::uint64_t>(first), bytes_at<std::uint64_t>(first + size - 8)};
  if (size >= 4) return {bytes_at<std::uint32_t>(first), bytes_at<std::uint32_t>(first + size - 4)};
  if (size >= 2) return {bytes_at<std::uint16_t>(first), bytes_at<std::uint16_t>(first + size - 2)};
  return {size == 0 ? 0 : bytes_at<std::uint8_t>(first), 0};
}

/// `one == other`, without a call if they are short.
[[nodiscard]] [[gnu::always_inline]] inline bool same_text(std::string_view one, std::string_view other) {
  return one.size() == other.size() && ends_of(one) == ends_of(other) && (one.size() <= 16 || one == other);
}

/// `trim`, without a call if there is nothing to do.
[[nodiscard]] [[gnu::always_inline]] inline std::string_view quick_trim(std::string_view text) {
  return text.empty() || (text.front() > ' ' && text.back() > ' ') ? text : trim(text);
}

/// Finds the numbers of texts that are kept elsewhere, once for each row of a log. Unlike `Names` it holds no
/// copies, and grows in one pass through memory.
class TextIndex {
 public:
  /// The number whose `text_of` is `text`; if there is none, `fresh`, which that text gets from now on.
  template <class TextOf>
  Id number(std::string_view text, Id fresh, const TextOf& text_of) {
    const std::uint32_t hash = hash_of(text);
    std::size_t at = hash >> shift_;
    for (; slots_[at].number != kNone; at = (at + 1) & (slots_.size() - 1)) {
      if (slots_[at].hash == hash && same_text(text_of(slots_[at].number), text)) return slots_[at].number;
    }
    slots_[at] = {hash, fresh};
    if (2 * ++count_ > slots_.size()) grow();
    return fresh;
  }

  /// The memory that `number` will look at first for `text`.
  [[nodiscard]] const void* place_of(std::string_view text) const { return &slots_[hash_of(text) >> shift_]; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Id number = kNone;
  };

  [[gnu::always_inline]] static std::uint32_t hash_of(std::string_view text) {
    const auto fold = [](std::uint64_t one, std::uint64_t other) {
      const __uint128_t product = __uint128_t{one ^ 0x9e3779b97f4a7c15} * (other ^ 0xc2b2ae3d27d4eb4f);
      return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    };
    const auto [first, last] = ends_of(text);
    std::uint64_t hash = fold(first, last);
    for (std::size_t at = 8; at + 8 < text.size(); at += 8)
      hash = fold(hash, bytes_at<std::uint64_t>(text.data() + at));
    return static_cast<std::uint32_t>(fold(hash, text.size()));
  }

  void grow() {
    std::vector<Slot> larger;
    reserve_large(larger, 2 * slots_.size());
    larger.resize(2 * slots_.size());
    --shift_;
    for (const Slot slot : std::exchange(slots_, std::move(larger))) {
      if (slot.number == kNone) continue;
      std::size_t at = slot.hash >> shift_;
      while (slots_[at].number != kNone) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1024);  // by the high bits of the hash; at most half full
  int shift_ = 22;
  std::size_t count_ = 0;
};

}  // namespace misstep
