#include "misstep/suite/weaving/weaving.hpp"

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "misstep/identify/minimize.hpp"
#include "misstep/suite/chaining/chaining.hpp"
#include "misstep/suite/smallest.hpp"
#include "misstep/suite/verify.hpp"
#include "support/machines.hpp"
#include "support/sanitizer.hpp"

// `auto` shows only the winner of its attempts. These tests see single attempts of both of its methods.

namespace misstep {
namespace {

// Half of the time each, the limits that only large models meet.
Effort random_effort(Random& random) {
  Effort effort{.search_work = 20'000};
  if (random.chance(0.5)) effort.beam_work = 0;
  if (random.chance(0.5)) effort.leisurely_work = 0;
  if (random.chance(0.5)) effort.most_rivals = 0;
  if (random.chance(0.5)) effort.bytes_of_sets = 0;
  return effort;
}

// Loops and rare outputs make long identifiers, and rivals that pass through a doubted state.
Mealy protocol_like(const Shape& shape, Random& random) {
  Mealy machine = random_mealy(shape, random.bits());
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      Mealy::Move move = machine.move(state, input);
      if (!move.defined()) continue;
      if (random.chance(0.15)) move.to = state;
      if (random.chance(0.3)) move.output = 0;
      machine.set(state, input, move);
    }
  }
  return minimize(machine).machine;
}

std::vector<Word> cut_at_random(std::vector<Word> tests, Random& random) {
  for (Word& test : tests) {
    if (random.chance(0.3)) test.resize(random.below(test.size()));
  }
  return tests;
}

// Fresh suites by weaving and by chaining, and the same after they were cut and mended. None if `machine`
// suits neither.
std::vector<std::vector<Word>> attempts_at(const Mealy& machine, Id extra_states, Random& random) {
  const Budget budget;
  const Separators separators(machine);
  if (!separators.all_separable()) return {};
  Detours detours(machine, random.chance(0.5) ? 1 : 30);
  detours.allow_walking(machine);
  const Identifiers harmonised = hybrid_identifiers(machine);
  const IdentifierChoices choices = cheap_identifiers(machine, separators, harmonised, detours, 2,
                                                      {4, random.chance(0.2) ? 100 : 1e9}, budget);
  const std::vector<double> uses(machine.state_count(), 5);
  const SearchContext context{machine, separators,   detours, harmonised,           choices,
                              uses,    extra_states, 1,       random_effort(random)};
  std::vector<std::vector<Word>> suites;
  if (Weaving::suits(context)) {
    const Weaving weaving(context, budget);
    const Pattern pattern{
        .seed = random.bits(), .harmonised = random.chance(0.3), .hub_ratio = 1.0 * random.below(4)};
    suites.push_back(weaving.weave(pattern, {}, random.bits())->tests);
    suites.push_back(weaving.weave(pattern, cut_at_random(suites.back(), random), random.bits())->tests);
  }
  Recipe recipe{.cover_seed = random.bits(),
                .follow = static_cast<Follow>(random.below(3)),
                .harmonised_start = random.chance(0.5)};
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      if (machine.move(state, input).defined()) recipe.order.push_back({state, input});
    }
  }
  random.shuffle(recipe.order);
  suites.push_back(chain(context, recipe, {}, budget)->tests);
  suites.push_back(chain(context, recipe, cut_at_random(suites.back(), random), budget)->tests);
  return suites;
}

TEST(Attempts, LetNoWrongMachinePass) {
  int woven = 0;
  int partial = 0;
  for (std::uint64_t seed = 0; seed < seed_count(800U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Id extra = seed % 8 == 0 ? 2 : seed % 8 == 1 ? 0 : 1;
    const Id inputs = extra == 2 ? 2 : 2 + random.below(2);
    const Mealy machine = protocol_like({.states = 2 + random.below(6 - extra - inputs),
                                         .inputs = inputs,
                                         .defined = seed % 3 == 0 ? 0.85 : 1},
                                        random);
    const std::vector<std::vector<Word>> suites = attempts_at(machine, extra, random);
    woven += suites.size() == 4 ? 1 : 0;
    partial += suites.size() == 4 && !machine.complete() ? 1 : 0;
    for (const std::vector<Word>& tests : suites)
      ASSERT_FALSE(find_impostor(machine, tests, machine.state_count() + extra));
  }
  EXPECT_GT(woven, case_count(300));
  EXPECT_GT(partial, case_count(20));
}

TEST(Attempts, GiveUpOrLetNoWrongMachinePassUnderAnyEffort) {
  std::map<std::string, int> winners;
  for (std::uint64_t seed = 0; seed < seed_count(400U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Id extra = seed % 2;
    const Mealy machine = protocol_like(
        {.states = 5 - 2 * extra, .inputs = 2 + random.below(2), .defined = seed % 3 == 0 ? 0.85 : 1},
        random);
    const Separators separators(machine);
    if (!separators.all_separable()) continue;
    const SuiteOptions options{.extra_states = extra, .seed = seed};
    Effort effort = random_effort(random);
    effort.attempt_work = std::uint64_t{100} << random.below(10);
    const std::optional<SmallSuite> suite =
        smallest_tests(machine, separators, cheapest_harmonised(machine, separators, options, Budget()),
                       options, Budget(), effort);
    ++winners[suite ? suite->method : "none"];
    ASSERT_FALSE(suite && find_impostor(machine, suite->tests, machine.state_count() + extra));
  }
  for (const char* winner : {"chaining", "weaving", "none"})
    EXPECT_GT(winners[winner], case_count(20)) << winner;
}

TEST(Attempts, AreProvedCompleteBySatBeyondExhaustiveSearch) {
  for (std::uint64_t seed = 0; seed < seed_count(48U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Id extra = seed % 8 == 0 ? 2 : 1;
    const Mealy machine = protocol_like(
        {.states = 6 - extra + random.below(2), .inputs = 4 - extra, .defined = seed % 3 == 0 ? 0.9 : 1},
        random);
    for (const std::vector<Word>& tests : attempts_at(machine, extra, random))
      ASSERT_EQ(verify_suite(machine, tests, extra).verdict, Verification::Verdict::kComplete);
  }
}

}  // namespace
}  // namespace misstep
