#include <gtest/gtest.h>

#include <set>

#include "misstep/base/error.hpp"
#include "misstep/identify/greedy_identifiers.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/model/word_set.hpp"
#include "misstep/suite/suite.hpp"
#include "misstep/suite/verify.hpp"
#include "support/machines.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using Verdict = Verification::Verdict;

double cost(const Mealy& machine, const SuiteOptions& options) {
  const SuiteSize size = count(*make_suite(machine, options));
  return size.tests + size.inputs;
}

class Methods : public testing::TestWithParam<SuiteOptions> {
 protected:
  static std::vector<Word> tests_for(const Mealy& machine, Id extra_states, std::uint64_t seed) {
    SuiteOptions options = GetParam();
    options.extra_states = extra_states;
    options.seed = seed;
    options.reset_cost = seed % 5 == 0 ? 50 : static_cast<double>(seed % 2);
    return all_tests(*make_suite(machine, options));
  }
};

TEST_P(Methods, LetNoWrongMachinePass) {
  int partial = 0;
  int redundant = 0;
  for (std::uint64_t seed = 0; seed < seed_count(600U); ++seed) {
    SCOPED_TRACE(seed);
    const Id extra = seed % 3;
    Random random(seed);
    const Mealy machine = random_mealy({.states = 1 + random.below(5 - extra),
                                        .inputs = extra == 2 ? 2 : 1 + random.below(3),
                                        .outputs = 2 + random.below(2),
                                        .defined = random.chance(0.6) ? 1 : 0.8},
                                       seed);
    const std::vector<Word> tests = tests_for(machine, extra, seed);
    partial += !machine.complete() && PairTable(machine).all_separable() ? 1 : 0;
    redundant += state_bound(machine, 0) < machine.state_count() ? 1 : 0;
    ASSERT_FALSE(find_impostor(machine, tests, state_bound(machine, extra)));
    ASSERT_EQ(without_prefixes(tests), tests);
    for (const Word& test : tests) ASSERT_NE(machine.after(test), kNone);
  }
  EXPECT_GT(partial, case_count(20));
  EXPECT_GT(redundant, case_count(20));
}

TEST_P(Methods, AreProvedCompleteBySatBeyondExhaustiveSearch) {
  for (std::uint64_t seed = 0; seed < seed_count(12U); ++seed) {
    SCOPED_TRACE(seed);
    const Id extra = seed % 2;
    const Mealy machine = random_mealy({.states = 12 - 5 * extra, .inputs = 3}, seed);
    EXPECT_EQ(verify_suite(machine, tests_for(machine, extra, seed), extra).verdict, Verdict::kComplete);
  }
}

TEST_P(Methods, CatchEverySingleFaultInACopyOfAState) {
  Mealy machine = minimize(random_mealy({.states = 5, .inputs = 3}, 4)).machine;
  for (Input copied = 0; copied < machine.input_count(); ++copied) {
    const Mealy::Move move = machine.move(2, copied);
    const State copy = machine.add_state();
    for (Input input = 0; input < machine.input_count(); ++input)
      machine.set(copy, input, machine.move(move.to, input));
    machine.set(2, copied, {move.output, copy});
  }
  const std::vector<Word> tests = tests_for(machine, 0, 1);
  for (State state = 5; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      Mealy wrong = machine;
      wrong.set(state, input, {2, machine.move(state, input).to});
      EXPECT_TRUE(std::any_of(tests.begin(), tests.end(),
                              [&](const Word& test) { return wrong.run(test) != machine.run(test); }));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Methods,
                         testing::Values(SuiteOptions{.method = Method::kAuto},
                                         SuiteOptions{.method = Method::kAuto, .streamed = true},
                                         SuiteOptions{.method = Method::kAds},
                                         SuiteOptions{.method = Method::kH},
                                         SuiteOptions{.method = Method::kSpy}));

TEST(Auto, IsSmallerThanEveryOtherMethod) {
  for (const Id extra : {0, 1}) {
    const Mealy machine = random_mealy({.states = 20, .inputs = 4, .outputs = 3}, extra);
    const double own = cost(machine, {.extra_states = extra});
    for (const Method method :
         {Method::kW, Method::kWp, Method::kHsi, Method::kAds, Method::kH, Method::kSpy}) {
      EXPECT_LT(own, cost(machine, {.method = method, .extra_states = extra}));
    }
  }
}

TEST(Auto, SavesResetsWhenTheyAreDear) {
  const Mealy machine = random_mealy({.states = 12, .inputs = 12, .outputs = 8}, 3);
  for (const Id extra : {0, 1}) {
    const SuiteSize dear = count(*make_suite(machine, {.extra_states = extra, .reset_cost = 500}));
    const SuiteSize free = count(*make_suite(machine, {.extra_states = extra, .reset_cost = 0}));
    EXPECT_LT(dear.tests * 500 + dear.inputs, (extra == 0 ? 0.8 : 1) * (free.tests * 500 + free.inputs));
    EXPECT_LT(free.inputs, dear.inputs);
  }
}

TEST(Auto, NeverLosesByKnowingThePriceOfAReset) {
  for (std::uint64_t seed = 0; seed < seed_count(12U); ++seed) {
    const Mealy machine = random_mealy({.states = 6, .inputs = 4}, seed);
    const SuiteSize told = count(*make_suite(machine, {.extra_states = 0, .reset_cost = 3}));
    const SuiteSize usual = count(*make_suite(machine, {.extra_states = 0}));
    EXPECT_LE(told.tests * 3 + told.inputs, usual.tests * 3 + usual.inputs) << seed;
  }
}

TEST(Auto, DependsOnlyOnTheModelTheOptionsAndTheSeed) {
  const Mealy machine = random_mealy({.states = 10, .inputs = 3}, 5);
  EXPECT_EQ(all_tests(*make_suite(machine, {})), all_tests(*make_suite(machine, {}, Budget(1000))));
  EXPECT_NE(all_tests(*make_suite(machine, {})), all_tests(*make_suite(machine, {.seed = 2})));
}

TEST(Auto, TakesEveryTransitionEarly) {
  const Mealy machine = minimize(random_mealy({.states = 20, .inputs = 8, .outputs = 3}, 6)).machine;
  const auto suite = make_suite(machine, {});
  std::set<std::pair<State, Input>> taken;
  double inputs = 0;
  suite->for_each([&](WordView test) {
    for (std::size_t at = 0; at < test.size(); ++at, ++inputs)
      taken.emplace(machine.after(test.first(at)), test[at]);
    return taken.size() < std::size_t{machine.state_count()} * machine.input_count();
  });
  EXPECT_LT(inputs, count(*suite).inputs / 5);
}

TEST(Auto, StreamsWhatOtherMethodsRefuseToHold) {
  const Mealy machine = random_mealy({.states = 30, .inputs = 10}, 7);
  EXPECT_EQ(make_suite(machine, {.extra_states = 0})->method(), "chaining");
  EXPECT_EQ(make_suite(machine, {.extra_states = 1})->method(), "weaving");
  EXPECT_EQ(make_suite(machine, {.extra_states = 6})->method(), "greedy HSI");
  EXPECT_THROW((void)make_suite(machine, {.method = Method::kH, .extra_states = 6}), OutOfBudget);
  EXPECT_THROW((void)make_suite(machine, {.method = Method::kSpy, .extra_states = 6}), OutOfBudget);
}

bool share_a_separating_prefix(const Mealy& machine, const Identifiers& identifiers, State p, State q) {
  return std::any_of(identifiers[p].begin(), identifiers[p].end(), [&](const Word& word) {
    const WordView prefix = WordView(word).first(separating_length(machine, p, q, word));
    return !prefix.empty() && std::any_of(identifiers[q].begin(), identifiers[q].end(),
                                          [&](const Word& other) { return is_prefix(prefix, other); });
  });
}

TEST(Identifiers, GreedyAndHybridOnesAreHarmonised) {
  int partial = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const Mealy machine =
        minimize(random_mealy({.states = 25, .inputs = 4, .defined = seed % 2 == 0 ? 1 : 0.93}, seed))
            .machine;
    const Separators separators(machine);
    if (!separators.all_separable()) continue;
    partial += machine.complete() ? 0 : 1;
    const std::vector<double> weights(machine.state_count(), 1);
    for (const Identifiers& identifiers :
         {hybrid_identifiers(machine),
          *greedy_identifiers(machine, separators, weights, static_cast<double>(seed % 7), kNone)}) {
      for (State p = 0; p < machine.state_count(); ++p) {
        for (const Word& word : identifiers[p]) ASSERT_NE(machine.after(p, word), kNone);
        for (State q = 0; q < p; ++q) ASSERT_TRUE(share_a_separating_prefix(machine, identifiers, p, q));
      }
    }
  }
  EXPECT_GT(partial, 10);
}

TEST(Verify, AgreesWithExhaustiveSearch) {
  int complete = 0;
  int incomplete = 0;
  for (std::uint64_t seed = 0; seed < seed_count(500U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Id extra = seed % 3;
    const Mealy machine =
        random_mealy({.states = 1 + random.below(4 - extra), .defined = seed % 4 == 0 ? 0.7 : 1}, seed);
    std::vector<Word> tests =
        all_tests(*make_suite(machine, {.method = Method::kHsi, .extra_states = extra}));
    for (Word& test : tests) test.resize(test.size() - (random.below(tests.size()) == 0 ? 1 : 0));
    const Verification result = verify_suite(machine, tests, extra);
    const bool passes = find_impostor(machine, tests, state_bound(machine, extra)).has_value();
    ASSERT_EQ(result.verdict, passes ? Verdict::kIncomplete : Verdict::kComplete);
    ++(passes ? incomplete : complete);
    if (!passes) continue;
    const Mealy& wrong = result.impostor.machine;
    ASSERT_TRUE(wrong.complete());
    ASSERT_LE(wrong.state_count(), result.state_bound);
    for (const Word& test : tests) ASSERT_EQ(wrong.run(test), machine.run(test));
    ASSERT_NE(machine.after(result.impostor.witness), kNone);
    ASSERT_NE(wrong.run(result.impostor.witness).back(), machine.run(result.impostor.witness).back());
  }
  EXPECT_GT(complete, case_count(100));
  EXPECT_GT(incomplete, case_count(100));
}

TEST(Auto, StreamsWhereStatesAreToldApartOnlyByLongWords) {
  constexpr Id kStates = 600;
  Mealy counter(kStates, 2);
  for (State value = 0; value < kStates; ++value) {
    counter.set(value, 0, value + 1 < kStates ? Mealy::Move{0, value + 1} : Mealy::Move{1, value});
    counter.set(value, 1, value > 0 ? Mealy::Move{0, value - 1} : Mealy::Move{2, value});
  }
  EXPECT_EQ(make_suite(counter, {})->method(), "greedy HSI");
}

TEST(Verify, SaysWhenItRunsOut) {
  const Mealy machine = random_mealy({.states = 10, .inputs = 3}, 1);
  const Verification result =
      verify_suite(machine, all_tests(*make_suite(machine, {})), 1, Budget(Budget::kForever, 50'000));
  EXPECT_EQ(result.verdict, Verdict::kInconclusive);
  EXPECT_TRUE(result.reason.starts_with("the formula")) << result.reason;
}

}  // namespace
}  // namespace misstep
