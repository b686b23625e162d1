#include "misstep/fault/suite_plan.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "fault/support.hpp"
#include "misstep/base/text.hpp"
#include "misstep/fault/guard_shifts.hpp"
#include "misstep/identify/pairs.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr Output kSilent = 0;
constexpr Output kRefusal = 9;

Machine with_silent_output(const Mealy& table) {
  Model model = named(table, 3);
  model.outputs = {};
  for (const char* const name : {"-", "x", "y"}) model.outputs.add(name);
  return prepare(model);
}

Mealy answering(Mealy machine, Output answer) {
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      if (!machine.move(state, input).defined()) machine.set(state, input, {answer, state});
    }
  }
  return machine;
}

// Whether they differ on a part of a test that both define.
bool kills(const std::vector<Word>& tests, const Mealy& model, const Mealy& system) {
  return std::ranges::any_of(tests, [&](const Word& test) {
    const Word outputs = system.run(test);
    return !std::equal(outputs.begin(), outputs.end(), model.run(test).begin());
  });
}

// `machine` with each other move, or none, for each input that `state` defines.
std::vector<Mealy> with_one_wrong_move(const Mealy& machine, State state, Id targets) {
  std::vector<Mealy> mutants;
  for (Input input = 0; input < machine.input_count(); ++input) {
    const Mealy::Move right = machine.move(state, input);
    if (!right.defined()) continue;
    mutants.emplace_back(machine).set(state, input, {});
    mutants.emplace_back(machine).set(state, input, {right.output + 1, right.to});
    for (State to = 0; to < targets; ++to)
      mutants.emplace_back(machine).set(state, input, {right.output, to});
  }
  return mutants;
}

std::vector<Mealy> mutants_by_hand(const Mealy& machine, ClaimKind kind) {
  std::vector<Mealy> all;
  const auto add = [&](const Mealy& base, State state) {
    for (Mealy& mutant : with_one_wrong_move(base, state, machine.state_count()))
      all.push_back(std::move(mutant));
  };
  for (State state = 0; state < machine.state_count(); ++state) {
    add(machine, state);
    for (Input input = 0; input < machine.input_count() && kind == ClaimKind::kExtraState; ++input) {
      const Mealy::Move entering = machine.move(state, input);
      if (!entering.defined()) continue;
      Mealy larger = machine;
      const State copy = larger.add_state();
      larger.set(state, input, {entering.output, copy});
      for (Input next = 0; next < machine.input_count(); ++next)
        larger.set(copy, next, larger.move(entering.to, next));
      if (entering.to != state) add(larger, copy);
    }
  }
  return all;
}

TEST(Plan, KillsEachMutantAsSurelyAsAnyDefinedWordDoes) {
  int only_by_undrawn_events = 0;
  int hidden = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Mealy table =
        random_mealy({.states = 2 + Id(seed % 6), .inputs = 4, .outputs = 3, .defined = 0.4}, seed);
    const ClaimKind kind = seed % 2 == 0 ? ClaimKind::kOneArrow : ClaimKind::kExtraState;
    const SuitePlan plan =
        plan_suite(with_silent_output(table), {.suite = {.reset_cost = seed % 3 * 10.0}, .claim = kind});
    ASSERT_EQ(plan.claim.kind, kind);
    const std::vector<Word> tests = all_tests(*plan.suite);
    for (const Word& test : tests) ASSERT_NE(table.after(test), kNone);
    for (const Mealy& mutant : mutants_by_hand(table, kind)) {
      for (const Mealy& system : {mutant, answering(mutant, kSilent), answering(mutant, kRefusal)})
        ASSERT_EQ(kills(tests, table, system),
                  shortest_separating(table, table.initial(), system, system.initial()).has_value());
      const bool shown = kills(tests, table, answering(mutant, kRefusal));
      only_by_undrawn_events += int{shown && !kills(tests, table, mutant)};
      hidden += int{!shown};
    }
  }
  EXPECT_GT(only_by_undrawn_events, 1000);
  EXPECT_GT(hidden, 1000);
}

TEST(Plan, KillsEachEditOfAChartThatADefinedWordShows) {
  int shown = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const std::vector<std::string> lines = random_chart(random);
    const Undrawn undrawn = seed % 3 == 0 ? Undrawn::kIgnored : Undrawn::kOpen;
    const Machine model = machine_of(join(lines, "\n"), "m.puml", {undrawn});
    const std::vector<Word> tests = all_tests(*plan_suite(model, {.claim = ClaimKind::kOneArrow}).suite);
    for (const std::vector<std::string>& edited : edited_charts(lines)) {
      const std::string text = join(edited, "\n");
      const Machine system =
          machine_of(text, "m.puml", {seed % 3 == 1 ? Undrawn::kRefused : Undrawn::kIgnored});
      if (!system.flat().cut_off.empty() || !can_tell_apart(model, model, system)) continue;
      ++shown;
      ASSERT_TRUE(std::ranges::any_of(tests,
                                      [&](const Word& test) {
                                        return answers_of(system, model, test) !=
                                               answers_of(model, model, test);
                                      }))
          << seed << '\n'
          << text;
    }
  }
  EXPECT_GT(shown, 300);
}

TEST(Plan, OfACompleteModelIsItsCompleteSuite) {
  const Mealy table = random_mealy({.states = 8, .inputs = 4, .outputs = 3}, 1);
  const SuitePlan plan = plan_suite(prepare(named(table)));
  EXPECT_EQ(plan.claim.kind, ClaimKind::kComplete);
  EXPECT_EQ(plan.claim.state_bound, state_bound(table, 1));
  EXPECT_EQ(all_tests(*plan.suite), all_tests(*make_suite(table, {})));
}

TEST(Plan, TakesTheStrongestClaimThatFits) {
  const Mealy table = random_mealy({.states = 6, .inputs = 5, .outputs = 3, .defined = 0.4}, 3);
  const Machine machine = prepare(named(table));
  std::uint64_t open = 0;
  for (Id cell = 0; cell < 6 * 5; ++cell) open += table.move(cell / 5, cell % 5).defined() ? 0 : 1;
  ClaimKind weaker = ClaimKind::kEveryArrow;
  for (const ClaimKind kind : {ClaimKind::kOneArrow, ClaimKind::kExtraState, ClaimKind::kComplete}) {
    const auto inputs = static_cast<std::uint64_t>(count(*plan_suite(machine, {.claim = kind}).suite).inputs);
    const Claim claim = plan_suite(machine, {.max_inputs = inputs}).claim;
    EXPECT_EQ(claim.kind, kind);
    EXPECT_EQ(claim.untried_pairs, open);
    EXPECT_EQ(plan_suite(machine, {.max_inputs = inputs - 1}).claim.kind, std::exchange(weaker, kind));
  }
}

TEST(Plan, StaysSmallWhenAFewTransitionsAreLeftOpen) {
  for (std::uint64_t seed = 0; seed < seed_count(10U); ++seed) {
    // States that differ only in what they leave open can be neither told apart nor merged.
    Mealy table = random_mealy({.states = 12, .inputs = 8, .outputs = 2}, seed);
    for (State state = 1; state <= 4; ++state) {
      for (Input input = 0; input < 8; ++input) table.set(state, input, table.move(0, input));
      table.set(state, state, {});
    }
    const SuitePlan plan = plan_suite(prepare(named(table)));
    EXPECT_GE(plan.claim.kind, ClaimKind::kExtraState);
    EXPECT_LE(count(*plan.suite).inputs, 20'000);
  }
}

TEST(Plan, ACompleteSuiteAlsoFindsALimitThatIsOffByOne) {
  // The limit is followed by three states, so moving it makes more than one extra state.
  const std::string right = R"(digraph { vars="n: 0..2"; __start -> a
    a -> b [label="t / x"]  b -> c [label="t / x"]
    c -> a [label="t / x", guard="n < 2", do="n++"]  c -> a [label="t / y", guard="n >= 2", do="n = 0"]
    a -> a [label="r / x", do="n = 0"]  b -> b [label="r / x"]  c -> c [label="r / x"] })";
  const Machine model = machine_of(right, "m.dot");
  const SuitePlan plan = plan_suite(model, {.suite = {.extra_states = 0}});
  EXPECT_EQ(plan.claim.kind, ClaimKind::kComplete);
  for (const std::string& wrong :
       {replace_all(right, "2\"", "3\""), replace_all(right, R"(x", do="n = 0")", "x\"")}) {
    const Machine system = machine_of(wrong, "m.dot");
    EXPECT_FALSE(plan.suite->for_each(
        [&](WordView test) { return answers_of(system, model, test) == answers_of(model, model, test); }));
  }
}

std::vector<std::string> shifts_of(const ArrowGuards& guards) {
  std::vector<std::string> all;
  for (const GuardShift& shift : guard_shifts(guards, parse_variables("n: 0..3; MAX: 2..2; up: bool", {}))) {
    std::string& text = all.emplace_back();
    for (const auto& [arrow, guard] : shift.guards) text += std::to_string(arrow) + ": " + guard + ". ";
    if (shift.widened != kNone)
      text += std::to_string(shift.range.low) + ".." + std::to_string(shift.range.high);
  }
  return all;
}

TEST(GuardShifts, MoveALimitInAllGuardsThatShareIt) {
  EXPECT_THAT(
      shifts_of({{4, "n < 3"}, {7, "n > 2 && up == true"}}),
      testing::ElementsAre("4: n < 4. 7: n > 3 && up == true. 0..4", "4: n < 2. 7: n > 1 && up == true. ",
                           "4: n < 2. ", "7: n > 3 && up == true. "));
  EXPECT_THAT(shifts_of({{0, "0 < n"}}), testing::ElementsAre("0: 1 < n. ", "0: -1 < n. -1..3"));
  EXPECT_THAT(shifts_of({{0, "n<MAX - 1"}}), testing::ElementsAre("0: n<MAX. ", "0: n<MAX - 2. "));
  EXPECT_THAT(shifts_of({{0, "s === 'a < 3'"}}), testing::IsEmpty());
}

TEST(SuiteCommand, CountsAtOnceAndNamesItsClaim) {
  const std::string chart = "examples/washer/washer.puml";
  const Outcome usual = run_misstep({"suite", chart, "--count", "--json"});
  EXPECT_EQ(usual.field("/claim_kind"), "\"extra-state\"");
  EXPECT_EQ(usual.field("/exact"), "true");
  EXPECT_THAT(usual.err, HasSubstr("--claim complete"));
  const Outcome complete = run_misstep({"suite", chart, "--count", "--json", "--claim", "complete"});
  EXPECT_EQ(complete.field("/exact"), "false");
  EXPECT_GT(complete.number("/tests"), 1e9);
  const Outcome ignored = run_misstep({"suite", chart, "--count", "--json", "--undrawn", "ignored"});
  EXPECT_EQ(ignored.field("/claim_kind"), "\"complete\"");
  EXPECT_EQ(ignored.number("/untried_pairs"), 0);
  EXPECT_THAT(run_misstep({"suite", chart, "--observe", "states"}).out, HasSubstr("power / Loud,Ready"));
  EXPECT_EQ(run_misstep({"suite", chart, "--claim", "one-arrow", "--method", "w"}).status, 2);
}

}  // namespace
}  // namespace misstep
