#include "misstep/conform/strategy/repeated_checks.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "misstep/box/model_box.hpp"
#include "misstep/conform/test.hpp"
#include "misstep/game/inclusion.hpp"
#include "misstep/report/test_report.hpp"
#include "support/choices.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr const char* kLinkModel = "examples/link/model.dot";
constexpr const char* kLinkProgram = "examples/link/link.sh";

Model model_with_choices(Random& random) {
  return random_choices({.states = 2 + random.below(4), .outputs = 4}, 2, random);
}

TestResult test_against(const Model& model, const Model& system, const TestOptions& options = {}) {
  return test_model(model, *model_box(system, model.inputs, options.suite.seed), options);
}

// `model` with one of its choices for each state and input.
Model with_first_choices(Model model) {
  std::set<std::pair<State, Input>> chosen;
  std::erase_if(model.edges,
                [&](const Model::Edge& edge) { return !chosen.emplace(edge.from, edge.input).second; });
  return model;
}

TEST(RepeatsFor, IsTheLeastThatGivesTheConfidence) {
  EXPECT_EQ(repeats_for({}), 44U);  // 0.9^43 > 0.01 > 0.9^44
  EXPECT_EQ(repeats_for({.min_chance = 0.5, .confidence = 0.999}), 10U);
  EXPECT_EQ(repeats_for({.min_chance = 1}), 1U);
  EXPECT_THROW((void)repeats_for({.confidence = 1}), UsageError);
  EXPECT_THROW((void)repeats_for({.min_chance = 0}), UsageError);
}

TEST(TestNondeterministic, PassesTheModelAndASystemThatMakesFewerChoices) {
  for (std::uint64_t seed = 0; seed < seed_count(100U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Model model = model_with_choices(random);
    ASSERT_EQ(test_against(model, model, {.suite = {.seed = seed}, .diagnosis_seconds = 0}).verdict,
              Verdict::kPass);
    ASSERT_EQ(
        test_against(model, with_first_choices(model), {.suite = {.seed = seed}, .diagnosis_seconds = 0})
            .verdict,
        Verdict::kPass);
  }
}

TEST(TestNondeterministic, FailsTheMutantsThatDoNotConform) {
  int wrong = 0;
  for (std::uint64_t seed = 0; seed < seed_count(400U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Model model = model_with_choices(random);
    Model mutant = seed % 2 == 0 ? model : with_first_choices(model);
    Model::Edge& edge = mutant.edges[random.below(mutant.edges.size())];
    if (random.chance(0.25)) {
      edge.output = random.below(4);
    } else {
      edge.to = random.below(model.states.size());
    }
    const TestResult result = test_against(model, mutant, {.suite = {.seed = seed}});
    ASSERT_EQ(result.verdict, compare(model, mutant).conforms() ? Verdict::kPass : Verdict::kFail);
    if (!result.failure) continue;
    ++wrong;
    ASSERT_TRUE(can_answer(mutant, result.failure->inputs, result.failure->observed));
    ASSERT_FALSE(can_answer(model, result.failure->inputs, result.failure->observed));
    ASSERT_TRUE(can_answer(model, result.failure->inputs, result.failure->expected));
  }
  EXPECT_GT(wrong, case_count(150));
}

TEST(TestNondeterministic, FindsARareFaultAsOftenAsItStates) {
  // Of the system's ten ways to answer, one is wrong.
  Model model = named(Mealy(1, 1), 10);
  for (Output output = 0; output < 9; ++output) model.edges.push_back({0, 0, 0, output});
  Model system = model;
  system.edges.push_back({0, 0, 0, 9});
  int missed = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    if (!test_against(model, system,
                      {.suite = {.extra_states = 0, .seed = seed}, .confidence = 0.9, .diagnosis_seconds = 0})
             .failure)
      ++missed;
  }
  EXPECT_GT(missed, 50);
  EXPECT_LT(missed, 130);
}

TEST(TestNondeterministic, ShowsAPlainFaultOfAModelWithManySetsOfStates) {
  Random random(1);
  const Model model = random_choices({.states = 24}, 3, random);
  Model system = model;
  system.edges.push_back({model.edges.front().to, 0, 0, system.outputs.add("wrong")});
  const TestResult result = test_against(model, system);
  ASSERT_EQ(result.verdict, Verdict::kFail);
  EXPECT_EQ(result.outputs[result.failure->observed.back()], "wrong");
}

TEST(TestNondeterministic, NamesTheStatesThatTheSystemNeverReached) {
  Model model = named(Mealy(3, 1), 2);
  model.edges = {{0, 0, 0, 0}, {0, 1, 0, 1}, {1, 0, 0, 0}};
  EXPECT_THAT(claim_text(test_against(model, with_first_choices(model))),
              HasSubstr("Never reached, as the model allows: s1."));
}

TEST(NondeterministicCommand, PassesAProcessThatChoosesByChance) {
  const Outcome outcome = run_misstep(
      {"test", kLinkModel, "--confidence", "0.999", "--min-chance", "0.5", "--json", "--", kLinkProgram});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.field("/claim"), HasSubstr("10 times"));
  EXPECT_THAT(outcome.field("/claim"), HasSubstr("confidence 99.9%"));
}

TEST(NondeterministicCommand, FailsAProcessThatSometimesDeliversTwice) {
  const Outcome outcome = run_misstep({"test", kLinkModel, "--json", "--", kLinkProgram, "--duplicate"});
  EXPECT_EQ(outcome.status, 1) << outcome.out << outcome.err;
  EXPECT_EQ(outcome.field("/failure/allowed"), R"(["empty"])");
}

TEST(NondeterministicCommand, WorksWithoutAReset) {
  const Outcome right = run_misstep({"test", kLinkModel, "--no-reset", "--json", "--", kLinkProgram});
  EXPECT_EQ(right.field("/verdict"), R"("pass")");
  EXPECT_EQ(right.field("/tests"), "1");
  const Outcome wrong =
      run_misstep({"test", kLinkModel, "--no-reset", "--against", "examples/link/duplicating.dot"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, HasSubstr("neither confirmed nor shrunk"));
  EXPECT_THAT(run_misstep({"test", "examples/handshake/model.dot", "--no-reset", "--", kLinkProgram}).err,
              HasSubstr("no way back"));
}

}  // namespace
}  // namespace misstep
