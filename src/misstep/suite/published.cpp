#include "misstep/suite/published.hpp"

#include "misstep/suite/parting.hpp"

namespace misstep {
namespace {

// Calls `visit(state, input, target)` for each transition that is not proved when its turn comes.
template <class Visit>
void for_each_unproved(const Draft& draft, const StateCover& cover, Visit&& visit) {
  const Mealy& machine = draft.graph().machine();
  for (const State state : cover.order()) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State target = machine.move(state, input).to;
      if (target != kNone && !draft.graph().proved(state, input)) visit(state, input, target);
    }
  }
}

void part_from_basis(Draft& draft, const Separators& separators, const Place& place, const Budget& budget) {
  const ConvergenceGraph& graph = draft.graph();
  draft.add(place.from, place.path);
  const ConvergenceGraph::Node node = graph.find(place.from, place.path);
  std::vector<State> rivals = other_states(graph.machine(), graph.state(node));
  while (graph.keep_not_apart(node, rivals), !rivals.empty()) {
    budget.check();
    part(draft, separators, place, {rivals.front(), {}});
  }
}

}  // namespace

std::vector<Word> h_tests(const Mealy& machine, const Separators& separators, const SuiteOptions& options,
                          const Budget& budget) {
  const StateCover cover(machine, options.seed);
  const Detours detours(machine, options.reset_cost);
  Draft draft(machine, cover, detours);
  for_each_unproved(draft, cover, [&](State state, Input input, State target) {
    const Place exit{state, {input}};
    for_each_word(machine, target, options.extra_states,
                  [&](WordView word) { part_from_basis(draft, separators, exit.then(word), budget); });
    for_each_word(machine, target, options.extra_states, [&](WordView word) {
      for (std::size_t length = 0; length < word.size(); ++length) {
        part(draft, separators, exit.then(word), exit.then(word.first(length)));
      }
    });
  });
  for (const State state : cover.order()) part_from_basis(draft, separators, {state, {}}, budget);
  return draft.take_tests();
}

std::vector<Word> spy_tests(const Mealy& machine, const Identifiers& harmonised, const SuiteOptions& options,
                            const Budget& budget) {
  const StateCover cover(machine, options.seed);
  const Detours detours(machine, options.reset_cost);
  Draft draft(machine, cover, detours);
  const auto identify = [&](const Place& place) {
    budget.check();
    for (const Word& word : harmonised[machine.after(place.from, place.path)])
      draft.add(place.from, place.then(word).path);
    draft.add(place.from, place.path);
  };
  for (const State state : cover.order()) identify({state, {}});
  for_each_unproved(draft, cover, [&](State state, Input input, State target) {
    for (const Place& start : {Place{state, {input}}, Place{target, {}}}) {
      for_each_word(machine, target, options.extra_states,
                    [&](WordView word) { identify(start.then(word)); });
    }
    draft.prove(state, input);
  });
  return draft.take_tests();
}

}  // namespace misstep
