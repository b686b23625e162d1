#include "misstep/compare/differences.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "misstep/compare/diff.hpp"
#include "support/faults.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

using Answers = std::vector<std::optional<std::string>>;
using Lengths = std::map<std::pair<std::string, Answers>, std::size_t>;

// What each table answers to the last input of `word`, if all gave the same answers before.
std::optional<Answers> last_answers(const std::vector<Mealy>& tables, const Word& word) {
  const WordView before = WordView(word).first(word.size() - 1);
  Answers answers;
  for (const Mealy& table : tables) {
    if (table.after(before) == kNone || table.run(before) != tables[0].run(before)) return std::nullopt;
    const Word outputs = table.run(word);
    answers.push_back(outputs.size() < word.size() ? std::nullopt
                                                   : std::optional(fmt::format("o{}", outputs.back())));
  }
  return answers;
}

Lengths departures_by_enumeration(const std::vector<Mealy>& tables, const std::vector<Word>& words) {
  Lengths lengths;
  for (const Word& word : std::span(words).subspan(1)) {
    const std::optional<Answers> answers = last_answers(tables, word);
    if (!answers) continue;
    std::set distinct(answers->begin(), answers->end());
    if (!answers->front()) distinct.erase(std::nullopt);
    if (distinct.size() > 1) lengths.try_emplace({fmt::format("i{}", word.back()), *answers}, word.size());
  }
  return lengths;
}

TEST(Differences, AreThoseThatEnumerationFindsAndAsShort) {
  constexpr std::size_t kLongest = 6;
  const std::vector<Word> words = words_up_to(kLongest, 2);
  std::set<std::size_t> counts;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy whole = random_mealy({.states = 4, .inputs = 2, .outputs = 3}, seed);
    std::vector<Mealy> tables{whole};
    while (tables.size() < 2 + seed % 3) tables.push_back(with_faults(whole, random.below(3), random));
    for (Mealy& table : tables) {
      if (random.chance(0.2)) table.set(random.below(4), random.below(2), {});
    }
    const Model names = named(whole, 5);
    const Differences differences = list_differences(tables, names.inputs, names.outputs);

    Lengths lengths;
    for (const Difference& each : differences.found) {
      Word word;
      for (const std::string& input : each.witness) word.push_back(names.inputs.find(input));
      ASSERT_EQ(last_answers(tables, word), each.outputs);
      if (word.size() > kLongest) continue;
      ASSERT_TRUE(lengths.try_emplace({each.input, each.outputs}, word.size()).second);
    }
    ASSERT_EQ(lengths, departures_by_enumeration(tables, words));
    ASSERT_TRUE(std::ranges::is_sorted(differences.found, {},
                                       [](const Difference& each) { return each.witness.size(); }));
    ASSERT_FALSE(differences.searched_length);
    counts.insert(differences.found.size());
  }
  EXPECT_TRUE(counts.contains(0) && counts.contains(4));
}

TEST(Differences, SayHowFarTheyAreListedWhenMemoryRunsOut) {
  Mealy ring(1000, 1);
  for (State state = 0; state < 1000; ++state) ring.set(state, 0, {0, (state + 1) % 1000});
  std::vector<Mealy> tables{ring, ring};
  tables[1].set(999, 0, {1, 0});
  const Model names = named(ring, 2);
  const Differences cut =
      list_differences(tables, names.inputs, names.outputs, Budget(Budget::kForever, 4000));
  EXPECT_TRUE(cut.found.empty());
  EXPECT_LT(cut.searched_length.value_or(1000), 1000);
  EXPECT_EQ(list_differences(tables, names.inputs, names.outputs).found.at(0).witness.size(), 1000);
}

TEST(DiffModels, GroupsTheModelsThatNoWordTellsApart) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    std::vector<Mealy> tables{random_mealy({.states = 3}, seed)};
    std::vector<Model> models{named(tables[0], 4)};
    while (tables.size() < 4) {
      tables.push_back(with_faults(tables[random.below(tables.size())], random.below(2), random));
      models.push_back(named(tables.back(), 4));
    }
    const ModelDiff diff = diff_models(models);
    for (const auto& group : diff.groups) {
      for (std::size_t other = 0; other < tables.size(); ++other)
        ASSERT_EQ(std::ranges::count(group, other) == 0,
                  shortest_difference(tables[group[0]], tables[other]).has_value());
    }
    ASSERT_EQ(diff.verdict == ModelDiff::Verdict::kSame, diff.groups.size() == 1);
  }
}

}  // namespace
}  // namespace misstep
