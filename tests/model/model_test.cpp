#include <gtest/gtest.h>

#include <map>

#include "misstep/model/components.hpp"
#include "misstep/model/run_tree.hpp"
#include "misstep/model/word_set.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

Word random_word(Random& random, Id longest, Id letters) {
  Word word(random.below(longest + 1));
  for (Id& letter : word) letter = random.below(letters);
  return word;
}

TEST(RunTree, AgreesWithAMapOfPrefixes) {
  int conflicts = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mealy machine = random_mealy({.inputs = 3}, seed);
    RunTree tree(3);
    std::map<Word, Output> known;
    for (int run = 0; run < 30; ++run) {
      const Word inputs = random_word(random, 5, 3);
      Word outputs = machine.run(inputs);
      if (!outputs.empty() && random.chance(0.1)) outputs.back() = 7;
      std::map<Word, Output> after = known;
      bool fits = true;
      Word prefix;
      for (const Input input : inputs) {
        prefix.push_back(input);
        fits &=
            after.try_emplace(prefix, outputs[prefix.size() - 1]).first->second == outputs[prefix.size() - 1];
      }
      ASSERT_EQ(tree.add(inputs, outputs).has_value(), !fits);
      if (fits) known = after;
      conflicts += fits ? 0 : 1;
    }
    ASSERT_EQ(tree.size(), known.size() + 1);
    for (const auto& [word, output] : known) ASSERT_EQ(tree.run_to(tree.find(word)).outputs.back(), output);
  }
  EXPECT_GT(conflicts, 0);
}

TEST(StrongComponents, AgreeWithTheTransitiveClosure) {
  constexpr Id kVertices = 8;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<std::pair<Id, Id>> arcs(random.below(16));
    for (auto& arc : arcs) arc = {random.below(kVertices), random.below(kVertices)};
    std::vector<unsigned> reach(kVertices);
    for (Id vertex = 0; vertex < kVertices; ++vertex) reach[vertex] = 1U << vertex;
    for (Id round = 0; round < kVertices; ++round) {
      for (const auto& [from, to] : arcs) reach[from] |= reach[to];
    }
    const Components components = strong_components(kVertices, arcs);
    for (Id p = 0; p < kVertices; ++p) {
      for (Id q = 0; q < kVertices; ++q)
        ASSERT_EQ(components.of[p] == components.of[q], reach[p] == reach[q]);
    }
    for (const auto& [from, to] : arcs) ASSERT_GE(components.of[from], components.of[to]);
  }
}

TEST(WordSet, DropsPrefixesAndKeepsTheOrder) {
  EXPECT_EQ(without_prefixes({{2}, {0, 1}, {}, {0}, {2}, {1}, {0, 1, 1}}),
            (std::vector<Word>{{2}, {1}, {0, 1, 1}}));
}

}  // namespace
}  // namespace misstep
