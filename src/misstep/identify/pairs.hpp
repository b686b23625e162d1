#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

// Separating words for partial machines. A word separates two states if both define it and they answer
// differently. That is not transitive, so there are no classes to refine and pairs are searched instead.

namespace misstep {

/// A shortest separating word for every pair, by a backward search: O(k n^2) time and O(n^2) space.
class PairTable {
 public:
  /// `machine` must outlive the table. Throws `OutOfBudget` if the table would not fit.
  explicit PairTable(const Mealy& machine, const Budget& budget = Budget());

  [[nodiscard]] bool separable(State p, State q) const { return p != q && first_[index(p, q)] != kNone; }
  [[nodiscard]] bool all_separable() const { return all_separable_; }
  [[nodiscard]] std::optional<Word> separate(State p, State q) const;

 private:
  static std::size_t index(State p, State q) {
    const std::size_t high = std::max(p, q);
    return high * (high - 1) / 2 + std::min(p, q);
  }

  const Mealy& machine_;
  std::vector<Input> first_;  // by pair: the first input of its word
  bool all_separable_ = true;
};

/// A shortest word that `a` defines from `p` and `b` from `q`, and on which they answer differently.
/// Searches only the pairs that it reaches.
[[nodiscard]] std::optional<Word> shortest_separating(const Mealy& a, State p, const Mealy& b, State q,
                                                      const Budget& budget = Budget());

}  // namespace misstep
