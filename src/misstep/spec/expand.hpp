#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

/// A model without variables or a stack, and what its parts stand for in the model that had them.
/// Inputs and outputs keep their numbers, edges their lines and prices. States are named by `Stepper::spell`.
struct Expansion {
  Model model;
  std::vector<Configuration> configurations;  ///< by state; `state` is the original's
  std::vector<Id> edges;                      ///< by edge: the original's
};

inline constexpr Id kMaxExpandedStates = 1'000'000;
inline constexpr std::size_t kMaxExpandedStack = 100;

/// The configurations of `model` that can be reached, as states, breadth first. Throws `InputError` if there
/// are more than `max_states` or the stack passes `kMaxExpandedStack`, and `OutOfBudget`.
[[nodiscard]] Expansion expand(const Model& model, const Budget& budget, Id max_states = kMaxExpandedStates);

}  // namespace misstep
