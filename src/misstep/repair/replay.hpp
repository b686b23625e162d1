#pragma once

#include <cstddef>
#include <set>
#include <utility>

#include "misstep/base/budget.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

/// Whether two different edges are enabled for one input in a configuration that can be reached. Looks at the
/// 20,000 nearest configurations.
[[nodiscard]] bool has_choices(const Stepper& stepper);

/// Follows runs through a machine with outputs, which may have variables and a stack.
class Replay {
 public:
  using Places = std::set<std::pair<State, Input>>;

  /// If `deterministic`, a step at which two edges are enabled fails. Otherwise any path will do.
  /// The model must outlive this.
  Replay(const Model& model, bool deterministic, const Budget& budget)
      : stepper_(model), deterministic_(deterministic), budget_(budget) {}

  /// How many steps of `run` the machine gives. `visited` gains each state with the input that it got there,
  /// the failing one too. Throws `OutOfBudget`.
  std::size_t steps_given(const Run& run, Places* visited = nullptr) const;

 private:
  [[nodiscard]] bool step_alone(Configuration& now, Input input, Output output) const;
  [[nodiscard]] bool step_all(std::vector<Configuration>& all, Input input, Output output) const;

  Stepper stepper_;
  bool deterministic_;
  Budget budget_;
};

}  // namespace misstep
