#include "misstep/suite/probe.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/machines.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

constexpr Id kProbedInputs = 2;
constexpr Id kStateNames = 3;

/// `machine` with the name of its target as the output of each transition.
Mealy naming_targets(Mealy machine, const Word& names) {
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      if (const State to = machine.move(state, input).to; to != kNone)
        machine.set(state, input, {names[to], to});
    }
  }
  return machine;
}

/// Every complete system of three states whose initial one has the name 0.
std::vector<Mealy> all_probed_systems() {
  constexpr Id kStates = 3;
  constexpr Id kCells = kStates * kProbedInputs;
  std::vector<Mealy> systems;
  for (const Word& digits : words_up_to(kCells + 2, kStates)) {
    if (digits.size() < kCells + 2) continue;
    Mealy system(kStates, kProbedInputs);
    for (Id cell = 0; cell < kCells; ++cell)
      system.set(cell / kProbedInputs, cell % kProbedInputs, {0, digits[cell]});
    systems.push_back(naming_targets(system, {0, digits[kCells], digits[kCells + 1]}));
  }
  return systems;
}

TEST(ProbedSuite, LetsNoWrongSystemPass) {
  const std::vector<Mealy> systems = all_probed_systems();
  int judged = 0;
  for (std::uint64_t seed = 0; seed < seed_count(200U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Id states = 2 + random.below(2);
    const Mealy model =
        naming_targets(random_mealy({.states = states, .inputs = kProbedInputs, .defined = 0.7}, seed),
                       {0, random.below(kStateNames), random.below(kStateNames)});
    const SuiteOptions options{.extra_states = 3 - states, .probe_at_start = 0};
    if (state_bound(model, options) < 3) continue;
    ++judged;
    const std::vector<Word> tests = all_tests(*make_suite(model, options));
    for (const Mealy& system : systems) {
      const auto passes = [&](const Word& test) { return system.run(test) == model.run(test); };
      ASSERT_EQ(std::all_of(tests.begin(), tests.end(), passes), !shortest_difference(model, system));
    }
  }
  EXPECT_GT(judged, case_count(50));
}

TEST(ProbedSuite, StaysSmallWhereStatesShareNoInput) {
  constexpr Id kStates = 30;
  Mealy ring(kStates, 2 * kStates);
  for (State state = 0; state < kStates; ++state) {
    ring.set(state, 2 * state, {(state + 1) % kStates, (state + 1) % kStates});
    ring.set(state, 2 * state + 1, {0, 0});
  }
  EXPECT_LE(count(*make_suite(ring, {.probe_at_start = 0})).tests, 4 * kStates);
}

}  // namespace
}  // namespace misstep
