#include "misstep/suite/chaining.hpp"

#include <utility>

#include "misstep/suite/state_checker.hpp"

namespace misstep {
namespace {

// Says which transition to prove next.
class Agenda {
 public:
  Agenda(const Draft& draft, const Recipe& recipe)
      : draft_(draft), recipe_(recipe), inputs_(draft.graph().machine().state_count()) {
    if (!recipe.follow) return;
    for (auto next = recipe.order.rbegin(); next != recipe.order.rend(); ++next)
      inputs_[next->from].push_back(next->input);
  }

  std::optional<Transition> next() {
    const ConvergenceGraph& graph = draft_.graph();
    if (recipe_.follow) {
      const auto [state, input] = draft_.frontier();
      if (input != kNone) return Transition{state, input};
      for (Word& inputs = inputs_[state]; !inputs.empty(); inputs.pop_back()) {
        if (!graph.proved(state, inputs.back())) return Transition{state, inputs.back()};
      }
    }
    for (; done_ < recipe_.order.size(); ++done_) {
      if (const Transition& next = recipe_.order[done_]; !graph.proved(next.from, next.input)) return next;
    }
    return std::nullopt;
  }

 private:
  const Draft& draft_;
  const Recipe& recipe_;
  std::vector<Word> inputs_;  // by state, the first to prove last
  std::size_t done_ = 0;
};

// Adds the tests that show a transition to converge with the basis node of its target.
void check_transition(const Materials& materials, Draft& draft, StateChecker& checker, Transition transition,
                      const Budget& budget) {
  const Mealy& machine = materials.machine;
  const State target = machine.move(transition.from, transition.input).to;
  const Place known{target, {}};
  const Place tried{transition.from, {transition.input}};
  for (const Place* start : {&known, &tried}) {
    for_each_word(machine, target, materials.extra_states, [&](WordView word) {
      budget.check();
      checker.identify(start->then(word));
    });
  }
  const auto in_basis = [&](const Place& place) {
    return draft.graph().in_basis(draft.graph().find(place.from, place.path));
  };
  for_each_word(machine, target, materials.extra_states, [&](WordView word) {
    for (std::size_t length = 0; length < word.size(); ++length) {
      if (machine.after(target, word) == machine.after(target, word.first(length))) continue;
      for (const Place& earlier : {tried.then(word.first(length)), known.then(word.first(length))}) {
        if (in_basis(earlier)) continue;
        for (const Place& later : {tried.then(word), known.then(word)}) {
          if (!in_basis(later)) part(draft, materials.separators, later, earlier);
        }
      }
    }
  });
}

}  // namespace

std::optional<Chained> chain(const Materials& materials, const Recipe& recipe, std::vector<Word> tests,
                             std::uint64_t most_work, const Budget& budget) {
  std::erase(tests, Word());
  const StateCover cover(materials.machine, recipe.cover_seed);
  Draft draft(materials.machine, cover, materials.detours, std::move(tests));
  StateChecker checker(draft, materials.separators, materials.choices, materials.uses, recipe.rival_weight);
  if (recipe.harmonised_start) checker.start_with(materials.harmonised);
  for (auto state = cover.order().rbegin(); state != cover.order().rend(); ++state) {
    budget.check();
    checker.identify({*state, {}});
  }
  Chained chained{.recipe = {.cover_seed = recipe.cover_seed, .rival_weight = recipe.rival_weight}};
  for (Agenda agenda(draft, recipe); const std::optional<Transition> next = agenda.next();) {
    if (draft.work() > most_work) return std::nullopt;
    check_transition(materials, draft, checker, *next, budget);
    draft.prove(next->from, next->input);
    checker.reconsider();
    chained.recipe.order.push_back(*next);
  }
  chained.work = draft.work();
  chained.tests = draft.take_tests();
  return chained;
}

}  // namespace misstep
