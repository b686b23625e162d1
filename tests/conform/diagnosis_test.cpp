#include <gtest/gtest.h>

#include <set>

#include "misstep/conform/diagnosis/single_changes.hpp"
#include "misstep/conform/test.hpp"
#include "misstep/formats/plain_model.hpp"
#include "support/machines.hpp"
#include "support/sanitizer.hpp"
#include "support/table_box.hpp"

namespace misstep {
namespace {

Mealy with_slips(Mealy machine, int slips, Random& random) {
  while (slips-- > 0) {
    machine.set(random.below(machine.state_count()), random.below(machine.input_count()),
                {random.below(3), random.below(machine.state_count())});
  }
  return machine;
}

TestOptions quick() { return {.suite = {.method = Method::kHsi}}; }

TEST(SingleChanges, AreExactlyThoseThatEnumerationFinds) {
  int several = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mealy model = random_mealy({.states = 5, .outputs = 3}, seed);
    const Mealy system = with_slips(model, 1 + static_cast<int>(seed % 2), random);
    const std::optional<Word> failing = shortest_difference(model, system);
    if (!failing) continue;
    std::vector<Word> words{*failing, Word(5), Word(5)};
    RunTree seen(2);
    for (Word& word : words) {
      if (&word != words.data()) std::generate(word.begin(), word.end(), [&] { return random.below(2); });
      ASSERT_FALSE(seen.add(word, system.run(word)));
    }
    const std::vector<Change> found = single_changes(model, {*failing, system.run(*failing)}, seen);
    for (Id code = 0; code < 5 * 2 * 3 * 5; ++code) {
      const Change change{code % 5, code / 5 % 2, {code / 10 % 3, code / 30}};
      const Mealy guess = changed(model, {&change, 1});
      const bool fits = std::all_of(words.begin(), words.end(),
                                    [&](const Word& word) { return guess.run(word) == system.run(word); });
      ASSERT_EQ(std::count(found.begin(), found.end(), change), fits ? 1 : 0);
    }
    several += found.size() > 1 ? 1 : 0;
  }
  EXPECT_GT(several, 0);
}

TEST(Diagnosis, TurnsTheModelIntoTheSystemAndFindsAShortestFailure) {
  std::set<std::size_t> sizes;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mealy model = random_mealy({.states = 3 + random.below(8), .inputs = 3, .outputs = 3}, seed);
    const Mealy system = with_slips(model, 1 + static_cast<int>(seed % 3), random);
    TableBox box(system);
    const TestResult result = test_model(named(model, 3), box, quick());
    const std::optional<Word> shortest = shortest_difference(model, system);
    ASSERT_EQ(result.verdict, shortest ? Verdict::kFail : Verdict::kPass);
    ASSERT_EQ(result.tests, box.received.size());
    if (!shortest) continue;
    ASSERT_TRUE(result.diagnosis.proof || result.diagnosis.stop == Diagnosis::Stop::kOtherStart);
    ASSERT_FALSE(shortest_difference(
        system, to_mealy(plain_model(mended(named(model, 3), result.diagnosis.changes)))));
    ASSERT_LE(result.diagnosis.changes.size(), 1 + seed % 3);
    ASSERT_EQ(result.failure->inputs.size(), shortest->size());
    ASSERT_EQ(result.failure->observed, system.run(result.failure->inputs));
    sizes.insert(result.diagnosis.changes.size());
  }
  EXPECT_EQ(sizes, (std::set<std::size_t>{1, 2, 3}));
}

TEST(Diagnosis, NeverSendsWhatAPartialModelLeavesOpen) {
  int failures = 0;
  for (std::uint64_t seed = 0; seed < seed_count(150U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mealy whole = random_mealy({.states = 4, .inputs = 3, .outputs = 3}, seed);
    Mealy model = whole;
    for (int open = 0; open < 3; ++open) model.set(1 + random.below(3), random.below(3), {});
    const Mealy system = with_slips(whole, 1, random);
    TableBox box(system);
    const TestResult result = test_model(named(model, 3), box, quick());
    for (const Word& word : box.received) ASSERT_NE(model.after(word), kNone);
    if (state_bound(model, 1) < 4) continue;
    ASSERT_EQ(result.verdict, shortest_difference(model, system) ? Verdict::kFail : Verdict::kPass);
    failures += result.failure ? 1 : 0;
  }
  EXPECT_GT(failures, case_count(50));
}

TEST(Diagnosis, IsTheSameForAnyNumberOfCopies) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Mealy model = random_mealy({.states = 12, .inputs = 3, .outputs = 3}, seed);
    const Mealy system = with_slips(model, static_cast<int>(seed % 4 > 0), random);
    TableBox alone(system);
    TableBox second(system);
    TableBox third(system);
    const TestResult one = test_model(named(model, 3), alone, quick());
    TestOptions options = quick();
    options.copies = {&second, &third};
    const TestResult three = test_model(named(model, 3), alone, options);
    EXPECT_EQ(three.verdict, one.verdict);
    EXPECT_EQ(three.passed, one.passed);
    EXPECT_EQ(three.diagnosis.changes, one.diagnosis.changes);
  }
}

TEST(Diagnosis, AFailureThatDoesNotRepeatIsInconclusive) {
  class WrongOnce : public TableBox {
   public:
    using TableBox::TableBox;
    std::string_view step(Input input) override {
      const std::string_view answer = TableBox::step(input);
      return ++steps_ == 10 ? "glitch" : answer;
    }

   private:
    int steps_ = 0;
  };
  const Mealy model = random_mealy({}, 1);
  WrongOnce box(model);
  const TestResult result = test_model(named(model), box, quick());
  ASSERT_EQ(result.verdict, Verdict::kInconclusive);
  const auto& [once, then] = result.disagreement.value();
  EXPECT_EQ(once.inputs, then.inputs);
  EXPECT_EQ(result.outputs[once.outputs.back()], "glitch");
  EXPECT_EQ(then.outputs, model.run(then.inputs));
}

}  // namespace
}  // namespace misstep
