#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

const std::string kModel = "examples/vending/model.dot";
const std::string kProgram = "examples/vending/vending.sh";

TEST(TestCommand, NamesThePlantedBugAndReplaysIt) {
  const Outcome run = run_misstep({"test", kModel, "--", kProgram});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("Shortest input that shows it:"));
  EXPECT_THAT(run.out, HasSubstr("input that shows it:\n      coin / beep,  coin / beep,  "));
  EXPECT_THAT(
      run.out,
      HasSubstr(
          "CAUSE examples/vending/model.dot:10  paid --coin--> should go to paid_twice, but goes to paid\n"));

  const std::string replay = run.out.substr(run.out.find("AGAIN ") + 6);
  const Outcome again =
      run_command({"sh", "-c", replace_all(replay, "| misstep", "| " + shell_quote(misstep_program()))});
  EXPECT_EQ(again.status, 1) << again.err;
  EXPECT_THAT(again.out, HasSubstr("FAIL  after 1 test. The input that shows it:"));
}

TEST(TestCommand, SpellsOutAnEscapeInAFileNameAndStillReplays) {
  const Files files;
  const Outcome run =
      run_misstep({"test", files.add("\x1b[31m.dot", R"(digraph { s -> s [label="a / b"] })"), "--", "cat"});
  EXPECT_EQ((run.out + run.err).find('\x1b'), std::string::npos);
  const std::string replay = run.out.substr(run.out.find("AGAIN ") + 6);
  EXPECT_EQ(run_command({"sh", "-c", replace_all(replay, "| misstep", "| " + shell_quote(misstep_program()))})
                .status,
            1);
}

TEST(TestCommand, APassStatesItsBound) {
  const Outcome run = run_misstep({"test", kModel, "--extra-states", "2", "--reset", "R", "-j", "2", "--",
                                   misstep_program(), "serve", kModel, "--reset", "R"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("No deterministic system of up to 5 states with a reliable reset"));
}

TEST(TestCommand, AUsersSuiteClaimsOnlyItself) {
  const Files files;
  const auto with = [&](const std::string& tests) {
    return run_misstep({"test", kModel, "--suite", files.add("s.jsonl", tests), "--", kProgram});
  };
  const Outcome run = with("\xEF\xBB\xBF{\"inputs\": [\"coin\", \"push\"]}\r\n\r\n");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("only that these tests pass"));
  EXPECT_THAT(with("\n").err, HasSubstr("s.jsonl:1: the file holds no test"));
  EXPECT_THAT(with("\n{\"inputs\": [\"kick\"]}").err,
              HasSubstr("s.jsonl:2: input 1 is \"kick\", but the model's inputs are coin, push, refund"));
  EXPECT_THAT(with(R"({"inputs": ["coin"], "outputs": ["tea"]})").err,
              HasSubstr("this test expects \"tea\" and the model \"beep\""));
}

TEST(TestCommand, RefusesAModelThatShowsNothing) {
  const Files files;
  for (const char* const model :
       {"digraph { a -> b [label=go] }", R"(digraph { __start -> a; b -> a [label="x / y"] })"}) {
    const Outcome run = run_misstep({"test", files.add("m.dot", model), "--", "cat"});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("could observe nothing"));
  }
}

TEST(TestCommand, NamesATargetWhoseStateRefusesTheNextEvent) {
  const Files files;
  // The system's `open` stays in `closed`, where the model leaves `read` open.
  const std::string model = files.add(
      "m.dot", R"(digraph { closed -> opened [label="open / ok"]; closed -> closed [label="ask / no"]
      opened -> opened [label="read / data"]; opened -> opened [label="ask / yes"] })");
  const std::string system =
      files.add("s.dot", R"(digraph { a -> a [label="open / ok\nask / no\nread / error"] })");
  const Outcome run = run_misstep({"test", model, "--against", system});
  EXPECT_THAT(run.out, HasSubstr("closed --open--> should go to opened, but goes to closed"));
  EXPECT_THAT(run.out, HasSubstr("ignores or refuses"));
}

TEST(TestCommand, ListsSeveralChangesWhenOneIsNotEnough) {
  const Files files;
  const std::string system =
      replace_all(replace_all(read_text(kModel), "push / tea", "push / soup"), "two coins", "nothing");
  const Outcome run = run_misstep({"test", kModel, "--json", "--against", files.add("s.dot", system)});
  EXPECT_EQ(run.field("/suspects"), "[]");
  EXPECT_EQ(run.field("/optimal"), "true");
  EXPECT_EQ(run.number("/lower_bound"), 2);
  EXPECT_THAT(run.field("/changes"), HasSubstr("paid --push--> should answer tea, but answers soup"));
  EXPECT_THAT(run.field("/changes"),
              HasSubstr("paid_twice --refund--> should answer two coins, but answers nothing"));
}

TEST(TestCommand, AHugeSuiteIsAnnouncedAndNeverPassedInPart) {
  const Outcome run = run_misstep({"test", kModel, "--method", "hsi", "--extra-states", "40", "--time-limit",
                                   "1.5", "--against", kModel});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("years at this pace"));
  EXPECT_THAT(run.out, HasSubstr("the time limit was reached"));
}

}  // namespace
}  // namespace misstep
