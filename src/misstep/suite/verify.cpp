#include "misstep/suite/verify.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/identify/pairs.hpp"
#include "misstep/suite/folding_formula.hpp"

namespace misstep {
namespace {

// The transitions that the tests take, if each node is in the state that `folding` says.
Impostor folded(const RunTree& tree, const std::vector<State>& model_states,
                const std::vector<State>& folding) {
  Impostor result{.machine = Mealy(1, tree.input_count()), .imitates = {model_states.front()}};
  std::vector<State> number(*std::max_element(folding.begin(), folding.end()) + 1, kNone);
  number[folding.front()] = 0;
  for (RunTree::Node node = 1; node < tree.size(); ++node) {
    State& to = number[folding[node]];
    if (to == kNone) {
      to = result.machine.add_state();
      result.imitates.push_back(model_states[node]);
    }
    result.machine.set(number[folding[tree.parent(node)]], tree.input(node), {tree.output(node), to});
  }
  return result;
}

// Completes the machine, as much like `model` as may be.
void imitate_the_rest(const Mealy& model, Impostor& impostor) {
  std::vector<State> imitator(model.state_count(), kNone);
  for (State state = impostor.machine.state_count(); state-- > 0;) imitator[impostor.imitates[state]] = state;
  for (State state = 0; state < impostor.machine.state_count(); ++state) {
    for (Input input = 0; input < model.input_count(); ++input) {
      if (impostor.machine.move(state, input).defined()) continue;
      const Mealy::Move& move = model.move(impostor.imitates[state], input);
      impostor.machine.set(state, input,
                           {move.defined() ? move.output : 0,
                            move.defined() && imitator[move.to] != kNone ? imitator[move.to] : state});
    }
  }
}

// A wrong machine with the transitions of `tested`, if there is one. One that no test takes may do anything.
std::optional<Impostor> made_wrong(const Mealy& model, Impostor tested, const Budget& budget) {
  const Mealy::Move foreign{model.output_count(), 0};
  Mealy worst = tested.machine;
  for (State state = 0; state < worst.state_count(); ++state) {
    for (Input input = 0; input < worst.input_count(); ++input) {
      if (!worst.move(state, input).defined()) worst.set(state, input, foreign);
    }
  }
  std::optional<Word> witness = shortest_separating(model, model.initial(), worst, 0, budget);
  if (!witness) return std::nullopt;
  const State last = worst.after(WordView(*witness).first(witness->size() - 1));
  imitate_the_rest(model, tested);
  if (worst.move(last, witness->back()) == foreign) {
    const Output wrong = model.run(*witness).back() == 0 ? 1 : 0;
    tested.machine.set(last, witness->back(), {wrong, tested.machine.move(last, witness->back()).to});
  }
  tested.witness = std::move(*witness);
  return tested;
}

std::optional<Impostor> find_wrong_machine(const Mealy& model, const std::vector<Word>& tests, Id states,
                                           const Budget& budget) {
  RunTree tree(model.input_count());
  for (const Word& test : tests) (void)tree.add(test, model.run(test));
  std::vector<State> model_states{model.initial()};
  for (RunTree::Node node = 1; node < tree.size(); ++node) {
    model_states.push_back(model.move(model_states[tree.parent(node)], tree.input(node)).to);
  }
  // The model's own states find a transition that no test takes, at any size.
  if (auto wrong = made_wrong(model, folded(tree, model_states, model_states), budget)) return wrong;
  // If all states of the model can be separated, the first folding gives a wrong machine.
  FoldingFormula formula(model, tree, model_states, std::min(states, tree.size()), budget);
  while (const std::optional<std::vector<State>> folding = formula.next()) {
    if (auto wrong = made_wrong(model, folded(tree, model_states, *folding), budget)) return wrong;
  }
  return std::nullopt;
}

}  // namespace

Verification verify_suite(const Mealy& machine, const std::vector<Word>& tests, Id extra_states,
                          const Budget& budget) {
  const Minimized minimized = minimize(machine, budget);
  Verification result{.state_bound = minimized.machine.state_count() + extra_states};
  try {
    std::optional<Impostor> wrong = find_wrong_machine(minimized.machine, tests, result.state_bound, budget);
    result.verdict = wrong ? Verification::Verdict::kIncomplete : Verification::Verdict::kComplete;
    if (wrong) result.impostor = std::move(*wrong);
    for (State& state : result.impostor.imitates) state = minimized.original[state];
  } catch (const OutOfBudget& error) {
    result.reason = error.what();
  }
  return result;
}

}  // namespace misstep
