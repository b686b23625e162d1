#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// Sets of states that can be separated two by two, such that every state is in one. A path that visits one
/// such set often enough has shown more different states than a system may have, and need go no further:
/// Petrenko and Yevtushenko, "Testing from partial deterministic FSM specifications" (2005).
struct SeparableSets {
  std::vector<Id> sizes;                 ///< by set
  std::vector<std::vector<Id>> sets_of;  ///< by state

  /// Whether every two states can be separated.
  [[nodiscard]] bool single() const { return sizes.size() == 1; }
};

/// `minimal` is a result of `minimize`. Each set is grown greedily until no state can join it.
[[nodiscard]] SeparableSets separable_sets(const Mealy& minimal, const Budget& budget = Budget());

}  // namespace misstep
