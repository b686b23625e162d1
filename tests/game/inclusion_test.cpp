#include <fmt/core.h>
#include <gtest/gtest.h>

#include "game/board.hpp"
#include "support/faults.hpp"

namespace misstep {
namespace {

Model random_acceptor(Random& random) {
  Model model = random_choices({.states = 2 + random.below(2), .outputs = 1, .defined = 0.8}, 2, random);
  model.kind = Model::Kind::kAcceptor;
  model.outputs = {};
  for (Model::Edge& edge : model.edges) {
    edge.output = kNone;
    if (random.chance(0.1)) edge.input = kNone;
  }
  model.nodes[random.below(model.nodes.size())].accepting = true;
  return model;
}

bool accepts_word(const Model& model, const Word& word) {
  StateSet states{model.initial};
  for (std::size_t at = 0;; ++at) {
    for (std::size_t round = 0; round < model.nodes.size(); ++round) {
      states.merge(states_after(model, states, kNone, kNone));
    }
    if (at == word.size()) break;
    states = states_after(model, states, word[at], kNone);
  }
  return std::any_of(states.begin(), states.end(), [&](State state) { return model.nodes[state].accepting; });
}

// Accepts the words whose `distance`-th letter from the end is the first one. Its subsets are exponentially
// many.
Model letter_from_end(Id distance) {
  Model model = named(Mealy(distance + 1, 2));
  model.kind = Model::Kind::kAcceptor;
  model.edges = {{0, 0, 0}, {0, 0, 1}, {0, 1, 0}};
  for (State state = 1; state < distance; ++state) {
    model.edges.insert(model.edges.end(), {{state, state + 1, 0}, {state, state + 1, 1}});
  }
  model.nodes.back().accepting = true;
  return model;
}

TEST(Compare, FindsAShortestViolationOfAMachineWithChoices) {
  std::set<std::pair<bool, bool>> verdicts;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Board board = random_board(seed);
    const std::optional<Id> shortest = board.shortest_win();
    const Comparison found = compare(board.specification(), board.system());
    verdicts.emplace(found.conforms(), found.same());
    ASSERT_EQ(found.conforms(), !shortest);
    if (!shortest) {
      ASSERT_EQ(found.same(), !Board(board.system(), board.specification()).shortest_win());
      continue;
    }
    const ForbiddenRun& violation = *found.excess;
    ASSERT_EQ(violation.inputs.size(), *shortest);
    const WordView before = WordView(violation.inputs).first(*shortest - 1);
    ASSERT_TRUE(can_answer(board.specification(), before, violation.agreed));
    Word outputs = violation.agreed;
    outputs.push_back(violation.observed);
    ASSERT_FALSE(can_answer(board.specification(), violation.inputs, outputs));
    ASSERT_TRUE(can_answer(board.system(), violation.observed == kNone ? before : violation.inputs, outputs));
  }
  EXPECT_EQ(verdicts.size(), 3U);
}

TEST(Compare, AgreesWithTheSearchOfPairsOnDeterministicMachines) {
  std::set<std::pair<bool, bool>> verdicts;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy whole = random_mealy({.states = 12}, seed);
    std::vector<Mealy> pair{whole, with_faults(whole, random.below(2), random)};
    for (Mealy& machine : pair) {
      if (random.chance(0.3)) machine.set(random.below(12), random.below(2), {});
    }
    const std::optional<Word> expected = shortest_difference(pair[0], pair[1]);
    const Comparison found = compare(named(pair[0], 2), named(pair[1], 2));
    verdicts.emplace(found.conforms(), found.same());
    ASSERT_EQ(found.conforms(), !expected);
    ASSERT_EQ(found.same(), !expected && !shortest_difference(pair[1], pair[0]));
    if (!expected) continue;
    ASSERT_EQ(found.excess->inputs.size(), expected->size());
    ASSERT_NE(pair[0].run(found.excess->inputs), pair[1].run(found.excess->inputs));
  }
  EXPECT_EQ(verdicts.size(), 3U);
}

TEST(Compare, FindsAShortestWordThatOnlyTheSecondAcceptorAccepts) {
  const std::vector<Word> words = words_up_to(6, 2);
  std::set<bool> verdicts;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Model first = random_acceptor(random);
    const Model second = random_acceptor(random);
    const auto shows = [&](const Word& word) {
      return accepts_word(second, word) && !accepts_word(first, word);
    };
    const auto expected = std::find_if(words.begin(), words.end(), shows);
    const Comparison found = compare(first, second);
    verdicts.insert(found.conforms());
    ASSERT_TRUE(found.conforms() || shows(found.excess->inputs));
    if (expected == words.end()) continue;
    ASSERT_FALSE(found.conforms());
    ASSERT_EQ(found.excess->inputs.size(), expected->size());
  }
  EXPECT_EQ(verdicts.size(), 2U);
}

TEST(Compare, PrunesExponentiallyManySubsets) {
  const Budget small(Budget::kForever, 1 << 20);
  EXPECT_TRUE(compare(letter_from_end(60), letter_from_end(60), small).same());
  EXPECT_EQ(compare(letter_from_end(60), letter_from_end(61), small).excess->inputs.size(), 61U);
}

}  // namespace
}  // namespace misstep
