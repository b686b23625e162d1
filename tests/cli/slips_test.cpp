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

TEST(Slips, APassOnACutOffChartNamesOnlyTrueDeadEnds) {
  const Files files;
  const std::string model =
      files.add("m.mmd",
                "stateDiagram-v2\n[*] --> shut: / n = 0\nshut --> Open: pull / creak\n"
                "shut --> turning: turn / whirr\nturning --> turning: turn [n >= 0] / click, n++\n");
  const Outcome outcome = run_misstep({"test", model, "--against", model});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("n within"));
  EXPECT_THAT(outcome.err, HasSubstr("note: state Open"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("note: state turning")));
}

TEST(Slips, AMistypedAttributeIsAnError) {
  const auto info = [](const std::string& more) {
    return run_misstep({"info", "-"},
                       "digraph { vars=\"n: 0..1 = 0\"; __start -> s; s -> s [label=a]\n" + more + " }");
  };
  for (const std::string name : {"gaurd", "Gard", "guards", "guerd", "cond"}) {
    const Outcome outcome = info("s -> s [label=b, " + name + "=\"n < 1\"]");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(":2: there is no attribute \"" + name + "\"; write guard"));
  }
  EXPECT_THAT(info("undarwn=refused").err, HasSubstr("write undrawn"));
  EXPECT_THAT(info("s [guard=\"n < 1\"]").err, HasSubstr("means nothing on a node; put it on an edge"));
  for (const std::string name : {"xlabel", "pos", "model", "style", "count"})
    EXPECT_EQ(info("s -> s [label=b, " + name + "=1]").err, "");
}

TEST(Slips, SwappedArgumentsGetAHint) {
  const Files files;
  const std::string model = files.add("m.dot", "digraph { __start -> s; s -> s [label=a] }");
  const std::string log = files.add("log.csv", "case,activity\n1,a\n");
  EXPECT_THAT(run_misstep({"explain", log, model}).err,
              HasSubstr("The model comes first: misstep explain " + model + " " + log));
  EXPECT_THAT(run_misstep({"separate", "s", "s", model}).err,
              HasSubstr("misstep separate " + model + " s s"));
  EXPECT_THAT(run_misstep({model, "info"}).err, HasSubstr("The command comes first: misstep info " + model));
  EXPECT_THAT(run_misstep({"diff", files.add("bad.dot", "digraph {"), model}).err,
              testing::Not(HasSubstr("comes first")));
}

TEST(Slips, AnAssignmentInADiagramNeverBecomesAnOutput) {
  const auto cover = [](const std::string& action) {
    return run_misstep(
        {"cover", "-", "--count"},
        "stateDiagram\n[*] --> a\na --> b: set / n = 1\nb --> c: go [n == 0]\nb --> b: clear / " + action);
  };
  EXPECT_EQ(cover("n := 0").status, 0);
  EXPECT_EQ(cover("log(n = 0)").status, 1);
  for (const char* const action : {"if (late) n = 0", "beep() n--"})
    EXPECT_THAT(cover(action).err, HasSubstr(":5: cannot honour the assignment to n"));
}

TEST(Slips, AMistypedAttributeInScxmlIsRefused) {
  EXPECT_THAT(
      run_misstep({"info", "-"}, "<scxml><state id='a'><transition event='e' taget='a'/></state></scxml>")
          .err,
      HasSubstr("cannot honour the attribute \"taget\""));
}

TEST(Slips, WhatLiesPastACutOffCounterIsNotCalledUncoverable) {
  const Outcome outcome = run_misstep(
      {"cover", "-", "--json"}, "stateDiagram\n[*] --> a\na --> a: up / n++\na --> b: go [n / 10 == 5]");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.field("/uncoverable"), "[]");
  EXPECT_THAT(outcome.field("/cut_off"), HasSubstr("n within 0.."));
}

TEST(Slips, APassNamesInputsThatWereNeverSafeToSend) {
  const Files files;
  const std::string model = files.add("m.dot", R"(digraph { __start -> a; a -> {b c} [label="go/x"]
    b -> a [label="p/x"]; c -> a [label="q/x"] })");
  EXPECT_THAT(run_misstep({"test", model, "--against", model}).out,
              HasSubstr("leaves it open: p in b, q in c."));
}

TEST(Slips, AMisspeltEventInAFormulaGivesNoPass) {
  const Outcome run = run_misstep({"explain", "--ltl", "G (recieve -> F ship)", "-"}, "ship receive");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr(R"(the log has "receive" for "recieve")"));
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
