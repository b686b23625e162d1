#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

struct Minimized {
  Mealy machine;                ///< its states are numbered breadth first from the initial one
  std::vector<State> state_of;  ///< by original state; `kNone` if it cannot be reached
  std::vector<State> original;  ///< by new state: the nearest of the states that it stands for
};

/// Drops unreachable states and merges equivalent ones. States of a partial machine are merged only if they
/// also leave the same words open, so the result defines exactly the words that `machine` does.
[[nodiscard]] Minimized minimize(const Mealy& machine, const Budget& budget = Budget());

}  // namespace misstep
