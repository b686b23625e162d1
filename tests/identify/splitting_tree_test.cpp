#include "misstep/identify/splitting_tree.hpp"

#include <gtest/gtest.h>

#include <set>

#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/identify/pairs.hpp"
#include "misstep/model/word_set.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

// Mostly one output, so that words are long and some states are equivalent.
Mealy quiet_machine(std::uint64_t seed, double defined) {
  Random random(seed);
  Mealy machine = random_mealy(
      {.states = 1 + random.below(12), .inputs = 1 + random.below(3), .outputs = 3, .defined = defined},
      seed);
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      if (machine.move(state, input).defined() && random.chance(0.7))
        machine.set(state, input, {0, machine.move(state, input).to});
    }
  }
  return machine;
}

bool separates(const Mealy& machine, State p, State q, WordView word) {
  const Word a = machine.run(p, word);
  const Word b = machine.run(q, word);
  return !is_prefix(a, b) && !is_prefix(b, a);
}

TEST(SplittingTree, GivesEveryPairAShortestWord) {
  int equivalent = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const Mealy machine = quiet_machine(seed, 1);
    const SplittingTree tree(machine);
    for (State p = 0; p < machine.state_count(); ++p) {
      for (State q = 0; q < p; ++q) {
        const auto expected = shortest_difference(machine, p, machine, q);
        const auto found = tree.separate(p, q);
        ASSERT_EQ(found.has_value(), expected.has_value());
        equivalent += found ? 0 : 1;
        if (!found) continue;
        ASSERT_EQ(found->size(), expected->size());
        ASSERT_TRUE(separates(machine, p, q, *found));
      }
    }
  }
  EXPECT_GT(equivalent, 0);
}

TEST(SplittingTree, CharacterisationSetTellsAllClassesApart) {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const Mealy machine = quiet_machine(seed, 1);
    const SplittingTree tree(machine);
    const std::vector<Word> words = tree.characterisation_set();
    std::set<std::vector<Word>> answers;
    for (State state = 0; state < machine.state_count(); ++state) {
      std::vector<Word> own;
      own.reserve(words.size());
      for (const Word& word : words) own.push_back(machine.run(state, word));
      answers.insert(own);
    }
    ASSERT_EQ(answers.size(), tree.class_count());
    ASSERT_LT(words.size(), tree.class_count());
  }
}

TEST(SplittingTree, ARingHasOneLongWord) {
  constexpr Id kStates = 50'000;
  Mealy ring(kStates, 1);
  for (State state = 0; state < kStates; ++state)
    ring.set(state, 0, {state == 0 ? 1U : 0U, (state + 1) % kStates});
  EXPECT_EQ(SplittingTree(ring).characterisation_set(), std::vector<Word>{Word(kStates - 1, 0)});
}

TEST(Minimize, KeepsTheDefinedWordsAndLeavesNoTwins) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const Mealy machine = quiet_machine(seed, seed % 2 == 0 ? 1 : 0.7);
    const Mealy minimal = minimize(machine).machine;
    ASSERT_FALSE(shortest_difference(machine, minimal) || shortest_difference(minimal, machine));
    for (State p = 0; p < minimal.state_count(); ++p) {
      for (State q = 0; q < p; ++q) {
        ASSERT_TRUE(shortest_difference(minimal, p, minimal, q) ||
                    shortest_difference(minimal, q, minimal, p));
      }
    }
  }
}

TEST(PairTable, AgreesWithEnumerationOnPartialMachines) {
  constexpr std::size_t kLongest = 6;  // four states have six pairs
  const std::vector<Word> words = words_up_to(kLongest, 2);
  int inseparable = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const Mealy machine = random_mealy({.states = 4, .defined = 0.7}, seed);
    const PairTable pairs(machine);
    for (State p = 0; p < 4; ++p) {
      for (State q = 0; q < p; ++q) {
        const auto first = std::find_if(words.begin(), words.end(),
                                        [&](const Word& word) { return separates(machine, p, q, word); });
        inseparable += first == words.end() ? 1 : 0;
        for (const auto& found : {pairs.separate(p, q), shortest_separating(machine, p, machine, q)}) {
          ASSERT_EQ(found.has_value(), first != words.end());
          ASSERT_TRUE(!found || (found->size() == first->size() && separates(machine, p, q, *found)));
        }
      }
    }
  }
  EXPECT_GT(inseparable, 0);
}

TEST(Identifiers, AreHarmonised) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const Mealy machine = quiet_machine(seed, seed % 2 == 0 ? 1 : 0.8);
    const Identifiers identifiers = harmonised_identifiers(machine);
    const PairTable pairs(machine);
    for (State p = 0; p < machine.state_count(); ++p) {
      for (State q = 0; q < p; ++q) {
        bool found = false;
        for (const Word& a : identifiers[p]) {
          for (const Word& b : identifiers[q]) {
            found |= separates(machine, p, q,
                               Word(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first));
          }
        }
        ASSERT_EQ(found, pairs.separable(p, q));
      }
    }
  }
}

}  // namespace
}  // namespace misstep
