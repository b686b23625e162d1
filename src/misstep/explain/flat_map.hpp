#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace misstep {

[[nodiscard]] constexpr std::uint64_t pair_key(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

/// A hash table for inner loops: open addressing on 64-bit keys. The key of all ones is reserved.
template <class Value>
class FlatMap {
 public:
  /// Valid until a key is added.
  [[nodiscard]] const Value* find(std::uint64_t key) const {
    const Slot& slot = slots_[place(key)];
    return slot.key == key ? &slot.value : nullptr;
  }

  Value& operator[](std::uint64_t key) {
    if ((slots_.size() < kSparseSlots ? 8 : 2) * size_ >= slots_.size()) grow();
    Slot& slot = slots_[place(key)];
    if (slot.key != key) ++size_;
    slot.key = key;
    return slot.value;
  }

  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  static constexpr std::uint64_t kFree = ~std::uint64_t{0};
  /// A smaller table is kept nearly empty, so that a look-up seldom takes a second, mispredicted probe.
  static constexpr std::size_t kSparseSlots = 1 << 15;
  struct Slot {
    std::uint64_t key = kFree;
    Value value{};
  };

  [[nodiscard]] std::size_t place(std::uint64_t key) const {
    std::size_t at = (key * 0x9e3779b97f4a7c15) >> shift_;
    while (slots_[at].key != key && slots_[at].key != kFree) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  void grow() {
    --shift_;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.key != kFree) slots_[place(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  int shift_ = 58;
  std::size_t size_ = 0;
};

}  // namespace misstep
