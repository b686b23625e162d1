#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kPigeons = "examples/reduce/pigeons.cnf";
constexpr const char* kAdder = "examples/reduce/adder.qdimacs";

class ReduceCommand : public testing::Test {
 protected:
  Outcome reduce(const std::string& input, std::vector<std::string> options) {
    options.insert(options.begin(), {"reduce", input, "-o", out_});
    return run_misstep(options);
  }
  Outcome reduce_by(const std::string& input, const std::string& script,
                    std::vector<std::string> options = {}) {
    options.insert(options.end(), {"--test", files_.add("test.sh", "#!/bin/sh\n" + script + "\n")});
    return reduce(input, options);
  }
  [[nodiscard]] std::string result() const { return read_bytes(out_); }
  [[nodiscard]] bool has_result() const { return access(out_.c_str(), F_OK) == 0; }

  Files files_;
  std::string out_ = files_.path("out");
};

TEST_F(ReduceCommand, FindsTheSmallestFormulaWithTheSameAnswer) {
  const Outcome outcome = reduce(kPigeons, {"--json", "--", "cadical", "{}"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "Keeping exit status 20 and \"s UNSATISFIABLE\".\n");
  EXPECT_EQ(result(), "p cnf 0 1\n0\n");
  EXPECT_EQ(outcome.number("/before"), read_bytes(kPigeons).size());
  EXPECT_EQ(outcome.number("/after"), result().size());
  EXPECT_EQ(outcome.field("/sizes/clauses"), R"({"before":45,"after":1})");

  EXPECT_THAT(reduce(kAdder, {"--", "depqbf"}).out, HasSubstr("It is 1-minimal"));
  EXPECT_EQ(result(), "p cnf 0 0\n");
}

TEST_F(ReduceCommand, GivesTheSameResultWithAnyNumberOfJobs) {
  ASSERT_EQ(reduce(kPigeons, {"--test", "examples/reduce/no-units.sh"}).status, 0);
  const std::string alone = result();
  EXPECT_THAT(alone, testing::StartsWith("p cnf 2 4\n"));
  ASSERT_EQ(reduce(kPigeons, {"--test", "examples/reduce/no-units.sh", "-j", "3"}).status, 0);
  EXPECT_EQ(result(), alone);
}

TEST_F(ReduceCommand, CandidatesAndTheResultKeepTheModeOfTheFile) {
  const std::string script = files_.add("greet.sh", "#!/bin/sh\necho one\necho two\necho three\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  const Outcome outcome =
      reduce_by(script, "[ $(stat -c %a greet.sh) = 700 ] && ./greet.sh | grep -q two", {"-j", "3"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(result(), Not(HasSubstr("one")));
  EXPECT_EQ(std::filesystem::status(out_).permissions(), std::filesystem::perms::owner_all);
}

TEST_F(ReduceCommand, KeepsTwoSolversInDisagreement) {
  const Outcome outcome =
      reduce(kAdder, {"--differs-from", "examples/reduce/careless-solver {}", "--", "depqbf", "{}"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(result(), "p cnf 1 1\ne 1 0\n1 0\n");

  const Outcome agreed =
      reduce(kPigeons, {"--differs-from", "grep -v ^c {} | depqbf", "--", "cadical", "{}"});
  EXPECT_EQ(agreed.status, 2);
  EXPECT_THAT(agreed.err, HasSubstr("is not interesting: the commands agree"));
}

TEST_F(ReduceCommand, KeepsTheVerdictOfACheckerThatAlwaysExitsZero) {
  const Outcome outcome = reduce("examples/reduce/lift.smv", {"--", "examples/reduce/tiny-checker", "{}"});
  EXPECT_EQ(outcome.err, "Keeping exit status 0 and \"is false\".\n");
  EXPECT_EQ(result(), "MODULE main\nSPEC AG FALSE\n");
}

TEST_F(ReduceCommand, DoesNotSlideFromOneAbortOfDepqbfToAnother) {
  const std::string input = files_.add("twice.qdimacs", "p cnf 3 2\na 1 2 0\ne 3 2 0\n1 2 0\n-1 3 0\n");
  const Outcome outcome = reduce(input, {"--", "depqbf", "{}"});
  EXPECT_THAT(outcome.err, HasSubstr("twice.qdimacs:3: variable 2 is quantified twice; reducing it as text"));
  EXPECT_LT(result().size(), 30U);
  EXPECT_EQ(run_command({"depqbf", out_}).err, run_command({"depqbf", input}).err);
}

TEST_F(ReduceCommand, ReducesAsTextWhenTheLayoutIsTheCause) {
  const std::string input = files_.add("split.cnf", "p cnf 3 3\n1 2 0\nc between\n-1 3 0\n2 3 0\n");
  const Outcome outcome = reduce(input, {"--json", "--", "depqbf", "{}"});
  EXPECT_THAT(outcome.err, HasSubstr("the cause may be its layout or comments; reducing it as text"));
  EXPECT_EQ(outcome.field("/format"), "\"text\"");
  EXPECT_LT(outcome.number("/after"), 20);
  EXPECT_EQ(run_command({"depqbf", out_}).err, run_command({"depqbf", input}).err);
}

TEST_F(ReduceCommand, MatchesOutputOrTime) {
  const std::string input = files_.add("words.txt", "one\ntwo slow\nthree\n");
  EXPECT_EQ(reduce(input, {"--grep", "^th.ee$", "--", "cat", "{}"}).status, 0);
  EXPECT_EQ(result(), "three\n");
  EXPECT_EQ(reduce(input, {"--slower-than", "0.5", "--", "sh", "-c", "grep -q slow {} && sleep 60"}).status,
            0);
  EXPECT_EQ(result(), "slow\n");
}

TEST_F(ReduceCommand, RunsAScriptWrittenForCVise) {
  const std::string input = files_.add("my file.txt", "hay\nneedle\nhay\n");
  const std::string script =
      files_.add("plain.sh", "[ ! -e litter ] && touch litter && grep -q needle 'my file.txt'\n");
  EXPECT_EQ(reduce(input, {"--test", script}).status, 0);
  EXPECT_EQ(result(), "needle\n");
  EXPECT_EQ(read_bytes(input), "hay\nneedle\nhay\n");
}

TEST_F(ReduceCommand, FindsFilesThatTheCommandNames) {
  const Outcome outcome = reduce(kPigeons, {"--", "sh", "-c", "./examples/reduce/no-units.sh {}"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(result(), testing::StartsWith("p cnf 2 4\n"));
}

TEST_F(ReduceCommand, ReadsAndWritesStandardStreams) {
  const Outcome outcome =
      run_misstep({"reduce", "-", "-o", "-", "--", "cadical", "-q"}, read_bytes(kPigeons));
  EXPECT_EQ(outcome.out, "p cnf 0 1\n0\n");
}

TEST_F(ReduceCommand, RefusesAtOnceWhatCannotWork) {
  const Outcome dull = reduce_by(kPigeons, "echo no solver >&2; exit 1");
  EXPECT_EQ(dull.status, 2);
  EXPECT_THAT(dull.err,
              HasSubstr("is not interesting: the script ended with exit status 1, saying \"no solver\""));
  const Outcome flaky = reduce_by(kPigeons, fmt::format("mkdir {0} || ! rmdir {0}", files_.path("toggle")));
  EXPECT_EQ(flaky.status, 3);
  EXPECT_THAT(flaky.err, HasSubstr("the test is flaky"));
  EXPECT_THAT(reduce(kPigeons, {}).err, HasSubstr("say what is interesting"));
  EXPECT_THAT(reduce(kPigeons, {"--grep", "(", "--", "cat"}).err, HasSubstr("is no pattern"));
  EXPECT_THAT(reduce(kPigeons, {"--", "sh", "-c", "./no-such-solver {}"}).err, HasSubstr("not found"));
  EXPECT_FALSE(has_result());

  files_.add("out", "precious\n");
  EXPECT_THAT(reduce_by(out_, "true").err, HasSubstr("would overwrite"));
  EXPECT_EQ(result(), "precious\n");
}

TEST_F(ReduceCommand, WarnsOfATestThatAcceptsAnything) {
  EXPECT_THAT(reduce_by(kPigeons, "true").err, HasSubstr("accepts an empty file"));
}

TEST_F(ReduceCommand, ClaimsNoMinimumAfterATestWasCutOff) {
  const std::string input = files_.add("two.txt", "a\nb\n");
  const Outcome outcome = reduce_by(input, "grep -q a \"$1\" || sleep 60", {"--timeout", "0.5"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(result(), "a\n");
  EXPECT_THAT(outcome.out, Not(HasSubstr("minimal")));
}

TEST_F(ReduceCommand, LeavesTheBestFileAndNothingElseWhenInterrupted) {
  // Accepts any ten lines until the best file is short, and then hangs and interrupts.
  const std::string script = fmt::format(
      "[ $(wc -l <\"$1\") -lt 10 ] && exit 1\n"
      "[ -e {1} ] && [ $(wc -l <{1}) -lt 40 ] || exit 0\n"
      "sleep 60 & echo $! $PWD >{0}; kill -INT $PPID; wait",
      files_.path("left"), out_);
  const Outcome outcome = reduce_by(kPigeons, script);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("Stopped early"));
  EXPECT_THAT(result(), testing::StartsWith("p cnf"));
  EXPECT_LT(split(result(), '\n').size(), 41U);
  const std::string left = read_bytes(files_.path("left"));
  EXPECT_NE(access(fmt::format("/proc/{}", split_words(left)[0]).c_str(), F_OK), 0);
  EXPECT_NE(access(std::string(split_words(left)[1]).c_str(), F_OK), 0);
}

}  // namespace
}  // namespace misstep
