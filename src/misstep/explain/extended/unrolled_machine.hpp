#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "misstep/spec/symbolic.hpp"

namespace misstep {

/// The runs of a model as a circuit that grows by a step at a time. Only states that the steps so far can
/// lead to, and the edges that leave them, get variables.
class UnrolledMachine {
 public:
  /// An edge, and whether a step takes it.
  struct Choice {
    Id edge;
    sat::Literal taken;
  };
  using Step = std::vector<Choice>;

  /// The arguments must outlive this. `stack_depth` is as for `SymbolicStack`.
  UnrolledMachine(sat::Circuit& circuit, const Stepper& stepper, std::size_t stack_depth);

  /// Adds a step that takes at most one edge: a silent one, or else one that is not. A run goes on after a
  /// silent step that takes none, and is over after any other.
  Step add_step(bool silent);
  /// Whether the run can end after the steps so far.
  [[nodiscard]] sat::Literal accepts();

 private:
  sat::Circuit& circuit_;
  const Stepper& stepper_;
  std::map<State, sat::Literal> states_;
  SymbolicValues values_;
  SymbolicStack stack_;
};

}  // namespace misstep
