#include "misstep/explain/extended/unrolled_machine.hpp"

namespace misstep {

using sat::Literal;

UnrolledMachine::UnrolledMachine(sat::Circuit& circuit, const Stepper& stepper, std::size_t stack_depth)
    : circuit_(circuit),
      stepper_(stepper),
      states_{{stepper.model().initial, sat::kTrue}},
      values_(initial_symbolic_values(stepper.variables())),
      stack_(stepper.model().stack_symbols.size(), stack_depth) {}

UnrolledMachine::Step UnrolledMachine::add_step(bool silent) {
  sat::Solver& solver = circuit_.solver();
  Step step;
  SymbolicValues values = values_;
  std::map<State, std::vector<Literal>> arrivals;
  std::vector<Literal> all;
  std::vector<Literal> popping;
  sat::Bits pushed = SymbolicStack::cell(kNone);
  for (const auto& [state, here] : states_) {
    solver.budget().check();
    for (const Id index : stepper_.outgoing().of(state)) {
      const Model::Edge& edge = stepper_.model().edges[index];
      if ((edge.input == kNone) != silent) continue;
      SymbolicUpdate update(circuit_, stepper_.variables(), values_);
      update.run(stepper_, index);
      const Literal on_top =
          edge.pop == kNone ? sat::kTrue : circuit_.equal(stack_.top(), SymbolicStack::cell(edge.pop));
      if (update.possible() == sat::kFalse || on_top == sat::kFalse) continue;
      const Literal taken = solver.fresh();
      for (const Literal needed : {here, update.possible(), on_top}) solver.add({-taken, needed});
      update.apply_if(taken, values);
      if (edge.pop != kNone) popping.push_back(taken);
      if (edge.push != kNone) pushed = circuit_.choose(taken, SymbolicStack::cell(edge.push), pushed);
      arrivals[edge.to].push_back(taken);
      all.push_back(taken);
      step.push_back({index, taken});
    }
  }
  solver.add_at_most_one(all);
  if (silent) {
    const Literal moved = circuit_.any(all);
    for (const auto& [state, here] : states_) arrivals[state].push_back(circuit_.both(here, -moved));
  }
  states_.clear();
  for (const auto& [state, ways] : arrivals) states_[state] = circuit_.any(ways);
  values_ = std::move(values);
  stack_.step(circuit_, circuit_.any(popping), pushed);
  return step;
}

Literal UnrolledMachine::accepts() {
  std::vector<Literal> accepting;
  for (const auto& [state, here] : states_) {
    if (stepper_.accepting(state)) accepting.push_back(here);
  }
  const Literal stack_fits = stepper_.model().end_empty ? -circuit_.any(stack_.top()) : sat::kTrue;
  return circuit_.both(circuit_.any(accepting), stack_fits);
}

}  // namespace misstep
