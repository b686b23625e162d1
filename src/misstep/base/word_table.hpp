#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep {

/// Distinct sequences of numbers, numbered from 0 in the order in which they were added.
class WordTable {
 public:
  /// The number of `word`, which is added if it is new. It may not point into this table.
  Id add(std::span<const Id> word);

  /// Valid until the next `add`.
  [[nodiscard]] std::span<const Id> operator[](Id id) const {
    return {items_.data() + first_[id], first_[id + 1] - first_[id]};
  }
  [[nodiscard]] Id size() const { return static_cast<Id>(hashes_.size()); }
  [[nodiscard]] std::size_t bytes() const { return items_.size() * sizeof(Id) + hashes_.size() * 24; }

 private:
  void grow();

  std::vector<Id> items_;
  std::vector<std::size_t> first_{0};
  std::vector<std::uint32_t> hashes_;
  std::vector<Id> slots_;  // open addressing, at most half full
};

/// A hash of `word`, at about a cycle a number.
[[nodiscard]] std::uint64_t hash_word(std::span<const Id> word);

}  // namespace misstep
