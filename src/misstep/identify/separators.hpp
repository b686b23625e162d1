#pragma once

#include <optional>

#include "misstep/identify/pairs.hpp"
#include "misstep/identify/splitting_tree.hpp"

namespace misstep {

/// Shortest separating words, from the splitting tree of a complete machine or the pairs of a partial one.
class Separators {
 public:
  /// `machine` must be minimal, and outlive this.
  explicit Separators(const Mealy& machine, const Budget& budget = Budget()) {
    if (machine.complete()) {
      tree_.emplace(machine, budget);
    } else {
      pairs_.emplace(machine, budget);
    }
  }

  [[nodiscard]] bool all_separable() const { return tree_ || pairs_->all_separable(); }
  /// For two states that can be separated.
  [[nodiscard]] Word word(State p, State q) const {
    return *(tree_ ? tree_->separate(p, q) : pairs_->separate(p, q));
  }

 private:
  std::optional<SplittingTree> tree_;
  std::optional<PairTable> pairs_;
};

}  // namespace misstep
