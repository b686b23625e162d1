#include "misstep/suite/h_method.hpp"

#include "misstep/suite/chaining/separate_nodes.hpp"

namespace misstep {
namespace {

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

}  // namespace misstep
