#include "misstep/suite/spy_method.hpp"

#include "misstep/suite/chaining/separate_nodes.hpp"

namespace misstep {

std::vector<Word> spy_tests(const Mealy& machine, const Identifiers& harmonised, const SuiteOptions& options,
                            const Budget& budget) {
  const StateCover cover(machine, options.seed);
  const Detours detours(machine, options.reset_cost);
  PartialSuite suite(machine, cover, detours);
  const auto identify = [&](const Place& place) {
    budget.check();
    for (const Word& word : harmonised[machine.after(place.from, place.path)])
      suite.add(place.from, place.then(word).path);
    suite.add(place.from, place.path);
  };
  for (const State state : cover.order()) identify({state, {}});
  for_each_unproved(suite, cover, [&](State state, Input input, State target) {
    for (const Place& start : {Place{state, {input}}, Place{target, {}}}) {
      for_each_word(machine, target, options.extra_states,
                    [&](WordView word) { identify(start.then(word)); });
    }
    suite.prove(state, input);
  });
  return suite.take_tests();
}

}  // namespace misstep
