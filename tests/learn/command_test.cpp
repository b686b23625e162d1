#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/input_list.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kVendingModel = "examples/vending/model.dot";
constexpr const char* kVendingProgram = "examples/vending/vending.sh";

class LearnCommand : public testing::Test {
 protected:
  Outcome learn(std::vector<std::string> options) {
    options.insert(options.begin(), {"learn", "-o", out_});
    return run_misstep(options);
  }

  /// A program that runs `body` for each `$line`, with a variable `n` that the line RESET sets to 0.
  std::string program(const std::string& body) {
    return files_.add("box.sh",
                      "#!/bin/sh\nn=0\nwhile read -r line; do\n"
                      "  if [ \"$line\" = RESET ]; then n=0; echo ok; continue; fi\n" +
                          body + "\ndone\n");
  }

  /// Counts to five. Once, after 1,000 inputs in all, it sends `signal` to the program that drives it.
  std::string signalling(const std::string& signal) {
    return program(
        fmt::format("total=$((total + 1))\n"
                    "if [ $total = 1000 ] && mkdir {} 2>/dev/null; then kill -{} $PPID; fi\n"
                    "[ $line = up ] && n=$(((n + 1) % 5)); echo $((n == 0))",
                    shell_quote(files_.path("signalled")), signal));
  }

  [[nodiscard]] bool has_model() const { return access(out_.c_str(), F_OK) == 0; }
  [[nodiscard]] std::string same_as(const std::string& model) const {
    return run_misstep({"diff", model, out_, "--json"}).field("/same");
  }

  Files files_;
  std::string out_ = files_.path("learned.dot");
  std::string cache_ = files_.path("cache.jsonl");
};

TEST(InputList, KeepsCommasInBracketsAndQuotes) {
  EXPECT_THAT(parse_input_list(" SYN(V,V,0), ACK[a,{b,c}] ,,\"x,\\\"y\"\r\nGET /\n"),
              ElementsAre("SYN(V,V,0)", "ACK[a,{b,c}]", "x,\"y", "GET /"));
  EXPECT_THAT(error_of([] { (void)parse_input_list("a(b,c"); }), HasSubstr("is not closed"));
  EXPECT_THAT(error_of([] { (void)parse_input_list("\"a,b"); }), HasSubstr("is not closed"));
  EXPECT_THAT(error_of([] { (void)parse_input_list("\"a\" b"); }), HasSubstr("a comma is missing"));
}

TEST_F(LearnCommand, LearnsAProcessThatThenPassesTheModelsTests) {
  const Outcome outcome = learn({"--inputs", "coin,push,refund", "--", kVendingProgram});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Exact, if the system has at most 4 states."));
  EXPECT_THAT(read_bytes(out_),
              StartsWith("// Learned by misstep. Exact, if the system has at most 4 states.\n"));
  EXPECT_EQ(run_misstep({"test", out_, "--", kVendingProgram}).status, 0);
  EXPECT_EQ(run_misstep({"test", out_, "--against", kVendingModel}).status, 1);
}

TEST_F(LearnCommand, GivesTheSameAnswerTwice) {
  const std::vector<std::string> options{"--against",    kVendingModel, "--algorithm", "lstar",
                                         "--max-states", "6",           "--json"};
  const Outcome outcome = learn(options);
  EXPECT_EQ(outcome.field("/states"), "3");
  EXPECT_EQ(outcome.field("/exact_up_to"), "6");
  EXPECT_EQ(same_as(kVendingModel), "true");
  EXPECT_EQ(learn(options).out, outcome.out);
}

TEST_F(LearnCommand, WritesTheModelToStandardOutputWithoutAFile) {
  const Outcome outcome = run_misstep({"learn", "--against", kVendingModel, "--from", kVendingModel});
  EXPECT_THAT(outcome.err, StartsWith("DONE  3 states"));
  EXPECT_EQ(run_misstep({"diff", kVendingModel, "-"}, outcome.out).status, 0);
}

TEST_F(LearnCommand, SendsInputsThatHoldCommas) {
  EXPECT_EQ(
      learn({"--inputs", "ACK(V,V,0),RST", "--reset", "RESET", "--", program("echo \"got $line\"")}).status,
      0);
  EXPECT_THAT(read_bytes(out_), HasSubstr("got ACK(V,V,0)"));
}

TEST_F(LearnCommand, LearnsRedisByItsAdapter) {
  const Outcome outcome = learn({"--adapter", "examples/redis/adapter.toml"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_EQ(same_as("examples/redis/transactions.dot"), "true");
}

TEST_F(LearnCommand, SendsBackATokenThatTheSystemHandedOut) {
  program(R"(case $line in
    LOGIN) serial=$((serial + 1)); n=t$serial; echo "token $n" ;;
    "USE $n") n=0; echo used ;;
    *) echo denied ;; esac)");
  const std::string adapter = files_.add("adapter.toml", R"(command = ["./box.sh"]
    outputs = ['^\w+']
    reset = { by = "send", send = "RESET" }
    capture = { ticket = 'token (\w+)' }
    inputs = { login = "LOGIN", use = "USE ${ticket}" })");
  EXPECT_EQ(learn({"--adapter", adapter, "--json"}).field("/states"), "2");
  EXPECT_THAT(read_bytes(out_), HasSubstr("use / used"));
}

TEST_F(LearnCommand, StopsAtSqlitesSavepoints) {
  const std::string adapter =
      files_.add("adapter.toml", R"(command = ["sqlite3", "-batch", "-init", "/dev/null"]
    merge_errors = true
    outputs = [{ match = 'rror', name = "error" }]
    reply = { marker = ".print @@", until = '^@@', empty = "ok" }
    reset = { by = "send", send = ".open :memory:" }
    inputs = { begin = "BEGIN;", commit = "COMMIT;", savepoint = "SAVEPOINT a;", release = "RELEASE a;" })");
  const Outcome outcome = learn({"--adapter", adapter});
  EXPECT_EQ(outcome.status, 3) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("does not seem to be finite"));
  EXPECT_THAT(outcome.out, HasSubstr("\"savepoint\" leads to a new state"));
  EXPECT_THAT(outcome.out, HasSubstr("Likely cause: a stack"));
  EXPECT_THAT(read_bytes(out_), StartsWith("// Learned by misstep. Unproved"));
}

TEST_F(LearnCommand, ShowsACounterInTheReplies) {
  const Outcome outcome =
      learn({"--inputs", "a", "--reset", "RESET", "--", program("n=$((n + 1)); echo id $n")});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("The replies keep changing: id 1,  id 2,  id 3"));
}

TEST_F(LearnCommand, ShowsTheRunsOfAFlakyBoxAndOutvotesIt) {
  const std::string box =
      program("total=$((total + 1)); n=$((1 - n)); [ $((total % 37)) = 0 ] && echo busy || echo $n");
  const Outcome flaky = learn({"--inputs", "a,b", "--reset", "RESET", "--", box});
  EXPECT_EQ(flaky.status, 3);
  EXPECT_THAT(flaky.out, StartsWith("FLAKY The system gave two answers to the same inputs:"));
  EXPECT_THAT(flaky.out, HasSubstr(" / busy"));
  EXPECT_THAT(read_bytes(out_), StartsWith("// Learned by misstep. Unproved: the system gave two answers"));
  EXPECT_EQ(
      learn({"--inputs", "a,b", "--repeat", "3", "--effort", "0.1", "--json", "--reset", "RESET", "--", box})
          .field("/states"),
      "2");
}

TEST_F(LearnCommand, ReportsAReplyThatItOutvoted) {
  const std::string box =
      program(fmt::format("total=$((total + 1)); n=$((1 - n))\n"
                          "[ $total = 50 ] && mkdir {} 2>/dev/null && printf 'b\\001\\n' || echo $n",
                          shell_quote(files_.path("slipped"))));
  const Outcome outcome = learn({"--inputs", "a,b", "--reset", "RESET", "--", box});
  EXPECT_THAT(outcome.out, StartsWith("DONE  2 states"));
  EXPECT_THAT(outcome.out, HasSubstr("1 run had an odd reply"));
  EXPECT_THAT(outcome.out, HasSubstr(" / " + printable("b\001")));
}

TEST_F(LearnCommand, PutsAnUnprovedModelBesideAGoodOne) {
  const std::string good = read_bytes(kVendingModel);
  files_.add("learned.dot", good);
  const std::string notes = files_.add("learned.partial.dot", "a file of the user's");
  const std::vector<std::string> options{
      "--inputs", "a", "--json", "--reset", "RESET", "--", program("n=$((n + 1)); echo $n")};
  for (int time = 0; time < 2; ++time) {
    const Outcome outcome = learn(options);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.field("/file"), HasSubstr("learned.partial2.dot"));
  }
  EXPECT_EQ(read_bytes(out_), good);
  EXPECT_EQ(read_bytes(notes), "a file of the user's");
  EXPECT_THAT(read_bytes(files_.path("learned.partial2.dot")), StartsWith("// Learned by misstep. Unproved"));
}

TEST_F(LearnCommand, KeepsAModelThatIsProvedFurtherThanTheTimeLimitAllows) {
  const std::string good = "// Learned by misstep. Exact, if the system has at most 1,000 states.\n";
  files_.add("learned.dot", good);
  const Outcome outcome = learn({"--inputs", "a,b", "--effort", "1000000", "--time-limit", "2", "--json",
                                 "--reset", "RESET", "--", program("sleep 0.01; echo ok")});
  EXPECT_EQ(outcome.field("/hurried"), "true");
  EXPECT_THAT(outcome.field("/file"), HasSubstr("learned.partial.dot"));
  EXPECT_EQ(read_bytes(out_), good);
}

TEST_F(LearnCommand, WritesTheSameFileWithSeveralCopies) {
  const std::vector<std::string> system{
      "--inputs", "up,stay", "--reset",
      "RESET",    "--",      program("[ $line = up ] && n=$(((n + 1) % 4)); echo $((n == 0))")};
  EXPECT_EQ(learn(system).status, 0);
  const std::string one = read_bytes(out_);
  std::vector<std::string> options{"-j", "3"};
  options.insert(options.end(), system.begin(), system.end());
  EXPECT_EQ(learn(options).status, 0);
  EXPECT_EQ(read_bytes(out_), one);
  EXPECT_THAT(one, HasSubstr("up_x2 -> up_x3"));
}

TEST_F(LearnCommand, WritesTheBestModelSoFarAtCtrlC) {
  const Outcome outcome = learn({"--inputs", "up,stay", "--reset", "RESET", "--", signalling("INT")});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("Unproved: the best so far has 5 states"));
  EXPECT_THAT(read_bytes(out_), StartsWith("// Learned by misstep. Unproved: interrupted.\n"));
  EXPECT_EQ(run_misstep({"info", out_, "--json"}).field("/states"), "5");
}

TEST_F(LearnCommand, ResumesAfterAKillAndRefusesAnotherBuild) {
  const std::vector<std::string> options{"--inputs", "up,stay", "--cache", cache_,
                                         "--reset",  "RESET",   "--",      signalling("KILL")};
  EXPECT_EQ(learn(options).status, 128 + 9);
  EXPECT_FALSE(has_model());

  const Outcome resumed = learn(options);
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.out, StartsWith("DONE  5 states"));
  EXPECT_THAT(resumed.out, HasSubstr("% of the answers are old"));
  EXPECT_THAT(learn(options).out, HasSubstr("100% of the answers are old"));
  EXPECT_EQ(run_misstep({"repair", out_, cache_}).status, 0) << "a cache is a file of runs";

  program("echo 0");
  const Outcome rebuilt = learn(options);
  EXPECT_EQ(rebuilt.status, 2);
  EXPECT_THAT(rebuilt.err, StartsWith(cache_ + ":1: the cache was made with another program"));
}

TEST_F(LearnCommand, StartsABoxWithoutResetOnce) {
  const std::string starts = files_.path("starts");
  const std::string box = program("[ $line = up ] && n=$(((n + 1) % 3)); echo $((n == 0))");
  const Outcome outcome = learn({"--inputs", "up,stay", "--no-reset", "--", "sh", "-c",
                                 "echo start >>\"$1\"; exec \"$0\"", box, starts});
  EXPECT_THAT(outcome.out, StartsWith("DONE  3 states"));
  EXPECT_THAT(outcome.out, HasSubstr("with 99% confidence"));
  EXPECT_EQ(read_bytes(starts), "start\n");
}

TEST_F(LearnCommand, RefusesOptionsThatCannotWork) {
  for (const auto& [options, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--inputs", "a"}, "name the system"},
           {{"--", "cat"}, "say which inputs"},
           {{"--inputs", ",", "--", "cat"}, "there are no inputs"},
           {{"--against", kVendingModel, "--repeat", "0"}, "--repeat must be at least 1"},
           {{"--against", kVendingModel, "--max-states", "3", "--extra-states", "1"}, "not both"},
           {{"--against", kVendingModel, "--no-reset", "--cache", cache_},
            "cannot be used with --no-reset"}}) {
    const Outcome outcome = learn(options);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(has_model());
  }
}

}  // namespace
}  // namespace misstep
