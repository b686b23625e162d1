#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "misstep/report/plans/suite_text.hpp"
#include "misstep/report/run_text.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr const char* kVending = "examples/vending/model.dot";

TEST(SuiteCommand, CountsWhatItWritesWithEveryMethod) {
  for (const char* method : {"auto", "w", "wp", "hsi", "ads", "h", "spy"}) {
    SCOPED_TRACE(method);
    const std::string tests = run_misstep({"suite", kVending, "--method", method, "--format", "jsonl"}).out;
    EXPECT_EQ(run_misstep({"suite", kVending, "--method", method, "--count", "--json"}).number("/tests"),
              std::count(tests.begin(), tests.end(), '\n'));
    const Outcome verified = run_misstep({"suite", kVending, "--verify", "-", "--json"}, tests);
    EXPECT_EQ(verified.status, 0);
    EXPECT_EQ(verified.field("/verdict"), "\"complete\"");
    EXPECT_EQ(verified.number("/state_bound"), 4);
  }
}

TEST(SuiteText, SpellsAnySequenceOfTestsAsEachAlone) {
  const Mealy machine = random_mealy({.states = 5, .inputs = 2, .outputs = 3}, 1);
  Model model = named(machine);
  model.inputs = {};
  for (const char* name : {"a", "line\nbreak"}) model.inputs.add(name);
  SuiteText text(model, machine);
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    Word test(random.below(6));
    for (Input& input : test) input = random.below(2);
    ASSERT_EQ(text.line(test),
              run_text(model.inputs.spell(test), model.outputs.spell(machine.run(test))) + '\n');
  }
}

TEST(SuiteCommand, WritesAWrongMachineThatPassesAWeakSuite) {
  const Files files;
  const std::string tests = files.path("tests.jsonl");
  const std::string wrong = files.path("wrong.dot");
  ASSERT_EQ(run_misstep({"suite", kVending, "--extra-states", "0", "-o", tests}).status, 0);
  const Outcome verified = run_misstep({"suite", kVending, "--verify", tests, "-o", wrong});
  EXPECT_EQ(verified.status, 1);
  EXPECT_THAT(verified.out, HasSubstr("incomplete: a wrong system of 4 states passes these tests"));
  EXPECT_EQ(run_misstep({"test", kVending, "--suite", tests, "--against", wrong}).status, 0);
  EXPECT_EQ(run_misstep({"test", kVending, "--against", wrong}).status, 1);
}

TEST(SuiteCommand, NamesTheLineOfATestThatTheModelRefuses) {
  const Files files;
  const std::string tests = files.add("tests.jsonl", R"({"inputs": ["coin"]}
{"inputs": ["push"], "outputs": ["tea"]}
)");
  const Outcome run = run_misstep({"suite", kVending, "--verify", tests});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr(tests + ":2: input 1 is"));
}

TEST(SuiteCommand, RefusesWhatIsOutOfRange) {
  for (const char* price : {"-1", "nan", "inf", "1e30", "dear"}) {
    const Outcome run = run_misstep({"suite", kVending, "--reset-cost", price});
    EXPECT_EQ(run.status, 2) << price;
    EXPECT_THAT(run.err, HasSubstr("--reset-cost"));
  }
  EXPECT_EQ(run_misstep({"suite", kVending, "--extra-states", "10001"}).status, 2);
  const Outcome held = run_misstep({"suite", kVending, "--method", "spy", "--extra-states", "30"});
  EXPECT_EQ(held.status, 3);
  EXPECT_THAT(held.err, HasSubstr("use --method auto or --method ads"));
}

}  // namespace
}  // namespace misstep
