#include "misstep/suite/h_method.hpp"

#include "misstep/identify/identifiers.hpp"
#include "misstep/suite/chaining/separate_nodes.hpp"

namespace misstep {
namespace {

void separate_from_basis(PartialSuite& suite, const Separators& separators, const Place& place,
                         const Budget& budget) {
  const ConvergenceGraph& graph = suite.graph();
  suite.add(place.from, place.path);
  const ConvergenceGraph::Node node = graph.find(place.from, place.path);
  std::vector<State> rivals = other_states(graph.machine(), graph.state(node));
  while (graph.keep_not_apart(node, rivals), !rivals.empty()) {
    budget.check();
    separate_nodes(suite, separators, place, {rivals.front(), {}});
  }
}

}  // namespace

std::vector<Word> h_tests(const Mealy& machine, const Separators& separators, const SuiteOptions& options,
                          const Budget& budget) {
  const StateCover cover(machine, options.seed);
  const Detours detours(machine, options.reset_cost);
  PartialSuite suite(machine, cover, detours);
  for_each_unproved(suite, cover, [&](State state, Input input, State target) {
    const Place exit{state, {input}};
    for_each_word(machine, target, options.extra_states,
                  [&](WordView word) { separate_from_basis(suite, separators, exit.then(word), budget); });
    for_each_word(machine, target, options.extra_states, [&](WordView word) {
      for (std::size_t length = 0; length < word.size(); ++length) {
        separate_nodes(suite, separators, exit.then(word), exit.then(word.first(length)));
      }
    });
  });
  for (const State state : cover.order()) separate_from_basis(suite, separators, {state, {}}, budget);
  return suite.take_tests();
}

}  // namespace misstep
