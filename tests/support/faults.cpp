#include "support/faults.hpp"

#include <tuple>

namespace misstep {

Mealy with_faults(Mealy machine, std::size_t faults, Random& random) {
  const Id outputs = machine.output_count();
  for (std::size_t fault = 0; fault < faults; ++fault) {
    const State state = random.below(machine.state_count());
    const Input input = random.below(machine.input_count());
    Mealy::Move move = machine.move(state, input);
    const bool added = !move.defined();
    const bool in_output = random.chance(0.25);
    if (added || in_output) move.output = random.below(outputs);
    if (added || !in_output) move.to = random.below(machine.state_count());
    machine.set(state, input, move);
  }
  return machine;
}

RunTree random_runs(const Mealy& machine, std::size_t count, std::size_t length, Random& random) {
  RunTree runs(machine.input_count());
  for (std::size_t run = 0; run < count; ++run) {
    Word inputs(length);
    for (Input& input : inputs) input = random.below(machine.input_count());
    const Word outputs = machine.run(inputs);
    std::ignore = runs.add(WordView(inputs).first(outputs.size()), outputs);
  }
  return runs;
}

bool gives_all(const Mealy& machine, const RunTree& runs) {
  std::vector<State> states(runs.size(), machine.initial());
  for (RunTree::Node node = 1; node < runs.size(); ++node) {
    const Mealy::Move& move = machine.move(states[runs.parent(node)], runs.input(node));
    if (move.output != runs.output(node)) return false;
    states[node] = move.to;
  }
  return true;
}

}  // namespace misstep
