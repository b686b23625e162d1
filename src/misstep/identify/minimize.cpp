#include "misstep/identify/minimize.hpp"

#include "misstep/identify/splitting_tree.hpp"

namespace misstep {

Minimized minimize(const Mealy& machine, const Budget& budget) {
  const SplittingTree tree(machine, budget);
  const AccessTree access(machine);
  Minimized result{.state_of = std::vector<State>(machine.state_count(), kNone)};
  std::vector<State> state_of_class(tree.class_count(), kNone);
  for (const State state : access.order()) {
    State& merged = state_of_class[tree.class_of(state)];
    if (merged == kNone) {
      merged = static_cast<State>(result.original.size());
      result.original.push_back(state);
    }
    result.state_of[state] = merged;
  }
  result.machine = Mealy(static_cast<Id>(result.original.size()), machine.input_count());
  for (State state = 0; state < result.original.size(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const Mealy::Move& move = machine.move(result.original[state], input);
      if (move.defined()) result.machine.set(state, input, {move.output, result.state_of[move.to]});
    }
  }
  return result;
}

}  // namespace misstep
