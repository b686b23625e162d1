#include "misstep/suite/chaining/chaining.hpp"

#include <utility>

#include "misstep/suite/chaining/proof_order.hpp"
#include "misstep/suite/chaining/state_checker.hpp"

namespace misstep {
namespace {

// Adds the tests that show a transition to converge with the basis node of its target.
void check_transition(const SearchContext& context, PartialSuite& suite, StateChecker& checker,
                      Transition transition, const Budget& budget) {
  const Mealy& machine = context.machine;
  const State target = machine.move(transition.from, transition.input).to;
  const Place known{target, {}};
  const Place tried{transition.from, {transition.input}};
  for (const Place* start : {&known, &tried}) {
    for_each_word(machine, target, context.extra_states, [&](WordView word) {
      budget.check();
      checker.identify(start->then(word));
    });
  }
  const auto in_basis = [&](const Place& place) {
    return suite.graph().in_basis(suite.graph().find(place.from, place.path));
  };
  for_each_word(machine, target, context.extra_states, [&](WordView word) {
    for (std::size_t length = 0; length < word.size(); ++length) {
      if (machine.after(target, word) == machine.after(target, word.first(length))) continue;
      for (const Place& earlier : {tried.then(word.first(length)), known.then(word.first(length))}) {
        if (in_basis(earlier)) continue;
        for (const Place& later : {tried.then(word), known.then(word)}) {
          if (!in_basis(later)) separate_nodes(suite, context.separators, later, earlier);
        }
      }
    }
  });
}

}  // namespace

std::optional<Chained> chain(const SearchContext& context, const Recipe& recipe, std::vector<Word> tests,
                             const Budget& budget) {
  std::erase(tests, Word());
  const StateCover cover(context.machine, recipe.cover_seed);
  PartialSuite suite(context.machine, cover, context.detours, std::move(tests), context.passed);
  StateChecker checker(suite, context, recipe.rival_weight);
  if (recipe.harmonised_start) checker.start_with(context.harmonised);
  for (auto state = cover.order().rbegin(); state != cover.order().rend(); ++state) {
    budget.check();
    checker.identify({*state, {}});
  }
  Chained chained{.recipe = {.cover_seed = recipe.cover_seed, .rival_weight = recipe.rival_weight}};
  for (ProofOrder order(suite, recipe); const std::optional<Transition> next = order.next();) {
    if (suite.work() > context.effort.attempt_work) return std::nullopt;
    check_transition(context, suite, checker, *next, budget);
    suite.prove(next->from, next->input);
    checker.reconsider();
    chained.recipe.order.push_back(*next);
  }
  chained.work = suite.work();
  chained.tests = suite.take_tests();
  return chained;
}

}  // namespace misstep
