// Slips that would otherwise pass for an answer, or leave a newcomer stuck.

#include <gmock/gmock.h>

#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

TEST(Slips, APassNamesStatesThatNoTestLeavesOrReaches) {
  const Files files;
  const std::string model = files.add(
      "m.dot", "digraph { __start -> shut\nshut -> Open [label=\"a/x\"]\nopen -> shut [label=\"a/y\"] }");
  const Outcome outcome = run_misstep({"test", model, "--against", model});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("m.dot:2: note: state Open has no transition"));
  EXPECT_THAT(outcome.err, HasSubstr("m.dot:3: note: state open cannot be reached"));
}

TEST(Slips, AMistypedAttributeGetsANote) {
  const auto notes = [](const std::string& name) {
    return run_misstep({"info", "-"}, "digraph { __start -> s; s -> s [label=a, " + name + "=1] }").err;
  };
  for (const char* const name : {"gaurd", "gard", "guards", "guerd"})
    EXPECT_THAT(notes(name), HasSubstr("is ignored; did you mean guard?"));
  for (const char* const name : {"xlabel", "pos", "model", "style"}) EXPECT_EQ(notes(name), "");
}

TEST(Slips, AnEventThatOnlyTheFormulaHasGetsANote) {
  EXPECT_THAT(run_misstep({"explain", "--ltl", "G (recieve -> F ship)", "-"}, "ship receive").err,
              HasSubstr("events that the log never has: recieve"));
}

TEST(Slips, APatternWithoutACaseGetsANote) {
  EXPECT_THAT(
      run_misstep({"explain", "--regex", "a", "--pattern", "(?P<session>.) (?P<event>.)", "-"}, "1 a\n").err,
      HasSubstr("the whole log is one case"));
}

TEST(Slips, AProgramThatCannotBeStartedGetsAHint) {
  const Files files;
  const std::string model = "examples/vending/model.dot";
  EXPECT_THAT(run_misstep({"test", model, "sh", "box.sh"}).err,
              HasSubstr("not expected: sh box.sh; a program to run goes after --"));
  EXPECT_THAT(run_misstep({"test", model, "--", files.add("box.sh", "#!/bin/sh\r\ncat\r\n")}).err,
              HasSubstr("ends in CRLF"));
}

TEST(Slips, TheRunThatEndedASystemForGoodIsShown) {
  const Files files;
  const Outcome outcome = run_misstep({"test", "examples/vending/model.dot", "--", "sh", "-c",
                                       "mkdir \"$0\" && read -r _", files.path("once")});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("/ CLOSED"));
}

}  // namespace
}  // namespace misstep
