#include "misstep/identify/homing.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/word_table.hpp"
#include "misstep/model/trail.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

Input most_settling_input(const UncertaintySteps& steps, const Uncertainty& uncertainty, Id inputs,
                          const Budget& budget) {
  Input best = kNone;
  std::uint64_t fewest = UncertaintySteps::pairs(uncertainty);
  for (Input input = 0; input < inputs; ++input) {
    budget.check();
    const std::optional<Uncertainty> next = steps.after(uncertainty, input);
    if (!next || UncertaintySteps::pairs(*next) >= fewest) continue;
    fewest = UncertaintySteps::pairs(*next);
    best = input;
  }
  return best;
}

/// The neighbours in each group.
WordTable pairs_in(const Uncertainty& uncertainty) {
  WordTable pairs;
  for (std::size_t at = 1; at < uncertainty.size(); ++at) {
    if (uncertainty[at - 1] != kNone && uncertainty[at] != kNone)
      pairs.add(std::array{uncertainty[at - 1], uncertainty[at]});
  }
  return pairs;
}

/// A shortest word that brings one of `pairs` to the aim.
std::optional<Word> settling_word(const Mealy& machine, Aim aim, WordTable pairs, const Budget& budget) {
  Trail trail;
  for (Id pair = 0; pair < pairs.size(); ++pair) trail.add(kNone, kNone);
  for (Id pair = 0; pair < pairs.size(); ++pair) {
    budget.check();
    require_memory(pairs.bytes() * 2, budget, "the pairs of states");
    for (Input input = 0; input < machine.input_count(); ++input) {
      const Mealy::Move& a = machine.move(pairs[pair][0], input);
      const Mealy::Move& b = machine.move(pairs[pair][1], input);
      if (!a.defined() || !b.defined()) continue;
      if (aim != Aim::kSynchronise && a.output != b.output) return trail.word(pair, input);
      if (a.to == b.to && aim != Aim::kDistinguish) return trail.word(pair, input);
      if (a.to == b.to) continue;
      if (pairs.add(std::array{std::min(a.to, b.to), std::max(a.to, b.to)}) == trail.size())
        trail.add(pair, input);
    }
  }
  return std::nullopt;
}

}  // namespace

GreedySequence greedy_sequence(const Mealy& machine, Aim aim, const Budget& budget) {
  const UncertaintySteps steps(machine, aim);
  Word sequence;
  for (Uncertainty uncertainty = steps.at_start(); UncertaintySteps::pairs(uncertainty) > 0;) {
    std::optional<Word> word = Word{most_settling_input(steps, uncertainty, machine.input_count(), budget)};
    if (word->front() == kNone) word = settling_word(machine, aim, pairs_in(uncertainty), budget);
    if (!word) {
      const WordTable pairs = pairs_in(uncertainty);
      return {.confused = {pairs[0][0], pairs[0][1]}};
    }
    for (const Input input : *word) {
      budget.check();
      std::optional<Uncertainty> next = steps.after(uncertainty, input);
      if (!next) return {};
      uncertainty = std::move(*next);
      sequence.push_back(input);
    }
  }
  return {.sequence = std::move(sequence)};
}

std::optional<Word> homing_sequence(const Mealy& machine, const Budget& budget) {
  return greedy_sequence(machine, Aim::kHome, budget).sequence;
}

}  // namespace misstep
