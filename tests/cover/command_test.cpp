// `misstep cover`, `test --cover` and `draw --suite`, end to end.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kOrder = "examples/cover/order.dot";
constexpr const char* kAtm = "examples/cover/atm.dot";

// Two vertices have one name, and an edge has none.
constexpr const char* kDoor = R"({"models": [{"name": "door", "startElementId": "e0", "actions": ["n = 0;"],
  "vertices": [{"id": "a", "name": "v_Shut"}, {"id": "b", "name": "v_Open"}, {"id": "c", "name": "v_Shut"}],
  "edges": [{"id": "e0", "name": "e_Init", "targetVertexId": "a"},
    {"id": "e1", "name": "e_Open", "sourceVertexId": "a", "targetVertexId": "b", "guard": "n < 2", "actions": ["n++;"]},
    {"id": "e2", "name": "e_Close", "sourceVertexId": "b", "targetVertexId": "c"},
    {"id": "e3", "sourceVertexId": "c", "targetVertexId": "a"}]}]})";

class CoverCommand : public testing::Test {
 protected:
  // Each level uses the next one twice. The innermost answers `leaf`.
  std::string add_levels(int depth, const std::string& leaf = "ok") {
    std::string top = files_.add(
        fmt::format("level{}.dot", depth),
        fmt::format("digraph {{ __start -> a; a -> b [label=\"leaf / {}\"]; b [shape=doublecircle] }}",
                    leaf));
    for (int level = depth - 1; level >= 0; --level) {
      top = files_.add(fmt::format("level{}.dot", level), fmt::format(R"(digraph {{ __start -> a
        l [module="level{1}.dot"]; r [module="level{1}.dot"]; z [shape=doublecircle]
        a -> l [label="l{0} / ok"]; a -> r [label="r{0} / ok", cost=3]
        l -> z [label="up{0} / ok"]; r -> z [label="up{0} / ok"] }})",
                                                                      level, level + 1));
    }
    return top;
  }

  // A program that runs `cases` of a shell `case` on each input.
  std::string add_program(const std::string& cases) {
    return files_.add("system.sh",
                      "#!/bin/sh\nwhile read -r line; do case $line in\n" + cases + "\nesac; done\n");
  }

  std::string add_door(const std::string& after_close) {
    const std::string program =
        add_program("e_Init) s=v_Shut; echo;; e_Open) s=v_Open; echo;; e_Close) s=" + after_close +
                    "; echo;; state) echo $s;;");
    return files_.add("door.toml", fmt::format(R"(command = ["{}"]
      [inputs]
      e_Init = "e_Init"
      e_Open = "e_Open"
      e_Close = "e_Close"
      [probe]
      text = "state")",
                                               program));
  }

  Files files_;
};

TEST_F(CoverCommand, NamesWhatCannotBeCovered) {
  const Outcome text = run_misstep({"cover", kOrder, "--max-length", "3"});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, HasSubstr("order.dot:15: transition lost -> closed (write off): no run takes it\n"));
  EXPECT_THAT(text.out, HasSubstr("(deliver): every test through it is longer than --max-length\n"));

  const Outcome count = run_misstep({"cover", kOrder, "--criterion", "states", "--count", "--json"});
  EXPECT_EQ(count.out,
            R"({"tests":2,"inputs":6,"optimal":true,"uncoverable":[{"file":"examples/cover/order.dot",)"
            R"("line":15,"state":"lost","reason":"no run reaches it"}]})"
            "\n");

  const std::string trap =
      files_.add("trap.dot", R"(digraph { vars="n: 0..3 = 0"; __start -> a; a [shape=doublecircle]
    a -> b [label=fall]; a -> a [label=stay, guard="n < 2"] })");
  const Outcome conditions = run_misstep({"cover", trap, "--criterion", "conditions", "--count"});
  EXPECT_THAT(conditions.out, HasSubstr("(fall): no run can go on from it to an accepting state\n"));
  EXPECT_THAT(conditions.out,
              HasSubstr(":2: condition \"n < 2\" false on transition a -> a (stay): no run makes it so"));
}

TEST_F(CoverCommand, TradesResetsForSteps) {
  const std::string model = files_.add("m.dot", R"(digraph { __start -> a
    a -> b [label=x]; a -> b [label=y]; b -> c [label=z]; c -> a [label=back, cost=4]; c -> d [label=w]; a -> c [label=v] })");
  EXPECT_EQ(run_misstep({"cover", model, "--json"}).number("/cost"), 14);
  const Outcome cheap = run_misstep({"cover", model, "--reset-cost", "0.5", "--json"});
  EXPECT_EQ(cheap.number("/tests"), 2);
  EXPECT_EQ(cheap.number("/cost"), 10);
}

TEST_F(CoverCommand, GivesNoVerdictOnWhatAPartialSearchMisses) {
  const std::string model = files_.add("m.dot", R"(digraph { vars="n: 0..9999 = 0"; __start -> a
    a -> a [label=up, do="n = n + 1"]; a -> b [label=far, guard="n == 9000"] })");
  const Outcome outcome = run_misstep({"cover", model, "--max-configurations", "50", "--json"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.field("/uncoverable"), "[]");
  EXPECT_EQ(outcome.field("/not_reached/0/input"), "\"far\"");
}

TEST_F(CoverCommand, CoversFortyLevelsWithTwoTestsAndRefusesToFlattenThem) {
  const std::string top = add_levels(40);
  const Outcome outcome = run_misstep({"cover", top, "--json"});
  EXPECT_EQ(outcome.number("/tests"), 2);
  EXPECT_EQ(outcome.number("/cost"), 2 * 81 + 2 * 40);
  EXPECT_EQ(outcome.field("/optimal"), "true");
  const Outcome flat = run_misstep({"cover", top, "--flatten"});
  EXPECT_EQ(flat.status, 2);
  EXPECT_THAT(flat.err, HasSubstr("the limit is 5,000,000"));
  EXPECT_EQ(run_misstep({"cover", add_levels(4), "--flatten", "--count", "--json"}).number("/tests"), 16);
}

TEST_F(CoverCommand, CoversFortyLevelsThatShareAVariable) {
  const std::string top = add_levels(40);
  files_.add("level40.dot", R"(digraph { vars="n: 0..3 = 0"; __start -> a; b [shape=doublecircle]
    a -> a [label="more / ok", do="n = n + 1"]; a -> b [label="leaf / ok", guard="n == 2"]
    a -> b [label="never / ok", guard="n > 3"] })");
  const Outcome outcome = run_misstep({"cover", top, "--json"});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_EQ(outcome.number("/tests"), 2);
  EXPECT_EQ(outcome.number("/inputs"), 2 * 83);
  EXPECT_EQ(outcome.field("/uncoverable/0/input"), "\"never\"");
  EXPECT_EQ(run_misstep({"test", top, "--cover", "--", add_program("*) echo ok;;")}).status, 0);

  const Outcome part = run_misstep({"cover", top, "--json", "--max-configurations", "20"});
  EXPECT_EQ(part.status, 3);
  EXPECT_EQ(part.field("/uncoverable"), "[]");
}

TEST_F(CoverCommand, ShowsTheCycleOfAModuleThatIncludesItself) {
  const std::string first = files_.add("a.dot", "digraph { __start -> s; s [module=\"b.dot\"] }");
  const std::string second = files_.add("b.dot", "digraph { __start -> s; s [module=\"a.dot\"] }");
  const Outcome outcome = run_misstep({"cover", first});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.err, fmt::format("{1}:1: a module includes itself: {0} -> {1} -> {0}\n", first, second));
  files_.add("b.dot", "digraph { __start -> s; s [module=\"c.dot\"] }");
  EXPECT_THAT(run_misstep({"cover", first}).err, HasSubstr("b.dot:1: there is no module file"));
}

TEST_F(CoverCommand, WritesAndDrawsOneChartForEachTestOfNestedScenarios) {
  files_.add("hello.msc", "msc { a, b; a -> b [label=hello]; }");
  files_.add("yes.msc", "msc { b, c; b -> c [label=yes]; }");
  files_.add("no.msc", "msc { a, b; b -> a [label=no]; }");
  files_.add("answer.dot", R"(digraph { __start -> s; s -> y; s -> n
    y [msc="yes.msc", shape=doublecircle]; n [msc="no.msc", shape=doublecircle] })");
  const std::string top =
      files_.add("top.dot", R"(digraph { __start -> s; s [msc="hello.msc", module="answer.dot"] })");
  const Outcome outcome = run_misstep({"cover", top, "--json", "--charts", files_.path("out")});
  ASSERT_EQ(outcome.number("/tests"), 2) << outcome.err;
  EXPECT_EQ(outcome.field("/runs/0/events/1"), R"({"entity":"b","receives":"hello","from":"a","after":[0]})");
  EXPECT_THAT(read_text(files_.path("out/test-1.msc")) + read_text(files_.path("out/test-2.msc")),
              testing::AllOf(HasSubstr("b -> c [label=\"yes\"]"), HasSubstr("b -> a [label=\"no\"]")));
  EXPECT_THAT(read_text(files_.path("out/test-2.svg")), HasSubstr("hello"));

  EXPECT_EQ(run_misstep({"cover", files_.path("yes.msc"), "--format", "msc"}).out,
            "# test 1\nmsc {\n  b, c;\n  # start\n  b -> c [label=\"yes\"];\n}\n");
  EXPECT_THAT(run_misstep({"cover", kOrder, "--format", "msc"}).err,
              HasSubstr("no state of the tests holds a chart"));
}

TEST_F(CoverCommand, WritesGraphWalkersOfflineFormat) {
  std::string expected;
  for (const char* const name : {"e_Init", "v_Shut", "e_Open", "v_Open", "e_Close", "v_Shut", "", "v_Shut"})
    expected += fmt::format("{{\"currentElementName\":\"{}\"}}\n", name);
  EXPECT_EQ(run_misstep({"cover", files_.add("door.json", kDoor), "--format", "graphwalker"}).out, expected);
}

TEST_F(CoverCommand, ItsRunsCanBeTestedAndDrawn) {
  const std::string suite = files_.path("tests.jsonl");
  ASSERT_EQ(run_misstep({"cover", kAtm, "-o", suite}).status, 0);
  EXPECT_EQ(run_misstep({"test", kAtm, "--suite", suite, "--against", kAtm}).status, 0);

  ASSERT_EQ(run_misstep({"cover", kOrder, "-o", suite}).status, 1);
  ASSERT_EQ(run_misstep({"draw", kOrder, "--suite", suite, "-o", files_.path("order.dot")}).status, 0);
  int arrows = 0;
  for (const std::string drawing = read_text(files_.path("order.dot"));
       const auto line : split(drawing, '\n')) {
    if (line.find("penwidth") == std::string_view::npos) continue;
    ++arrows;
    EXPECT_THAT(std::string(line),
                HasSubstr(line.find("write off") == std::string_view::npos ? "darkgreen" : "red"));
  }
  EXPECT_EQ(arrows, 9);
}

TEST_F(CoverCommand, TestPassesWithAClaimOfCoverageOnly) {
  const Outcome outcome = run_misstep({"test", kAtm, "--cover", "--json", "--against", kAtm});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.field("/claim"), HasSubstr("This proves coverage only"));
  EXPECT_THAT(outcome.field("/claim"), HasSubstr("cover 7 of 7 transitions"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("state_bound")));
  EXPECT_EQ(outcome.number("/inputs"), 13);
  EXPECT_EQ(run_misstep({"test", kAtm, "--cover", "--no-reset", "--against", kAtm}).status, 0);
  EXPECT_THAT(
      run_misstep({"test", kAtm, "--cover", "--max-length", "5", "--no-reset", "--against", kAtm}).err,
      HasSubstr("and so a reset"));
  EXPECT_THAT(run_misstep({"test", kAtm, "--max-length", "5", "--against", kAtm}).err,
              HasSubstr("go with --cover"));
}

TEST_F(CoverCommand, TestDiagnosesAFailureAndCanReplayIt) {
  const Outcome outcome = run_misstep({"test", "examples/vending/model.dot", "--cover", "--criterion",
                                       "transitions", "--json", "--", "examples/vending/vending.sh"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.field("/suspects/0/state"), "\"paid\"");
  EXPECT_THAT(outcome.field("/replay"), HasSubstr("model.dot --suite - --diagnose 0 -- "));
}

TEST_F(CoverCommand, TestExpectsTheNamesOfStatesFromAProbe) {
  const std::string door = files_.add("door.json", kDoor);
  EXPECT_EQ(run_misstep({"test", door, "--cover", "--adapter", add_door("v_Shut")}).status, 0);
  const Outcome wrong = run_misstep({"test", door, "--cover", "--json", "--adapter", add_door("v_Open")});
  EXPECT_EQ(wrong.status, 1) << wrong.err;
  EXPECT_EQ(wrong.field("/failure/expected"), R"(["v_Shut","v_Open","v_Shut"])");
  EXPECT_THAT(wrong.field("/claim"), HasSubstr("door.json:5  v_Open --e_Close--> v_Shut#2"));

  const std::string named =
      files_.add("named.json", replace_all(kDoor, R"("id": "e3",)", R"("id": "e3", "name": "e_Init",)"));
  const Outcome complete =
      run_misstep({"test", named, "--extra-states", "0", "--adapter", add_door("v_Shut")});
  EXPECT_EQ(complete.status, 0) << complete.out << complete.err;
  EXPECT_THAT(run_misstep({"test", door, "--cover", "--against", door}).err,
              HasSubstr("an adapter that has a probe"));
}

TEST_F(CoverCommand, TestFollowsModelsThatAreTooLargeToLayOut) {
  const std::string top = add_levels(40);
  EXPECT_EQ(run_misstep({"test", top, "--cover", "--", add_program("*) echo ok;;")}).status, 0);
  const Outcome nested =
      run_misstep({"test", top, "--cover", "--json", "--", add_program("leaf) echo no;; *) echo ok;;")});
  EXPECT_EQ(nested.status, 1);
  EXPECT_THAT(nested.field("/claim"), HasSubstr("level40.dot:1 "));

  const std::string text = R"(digraph { vars="n: 0..1000000000 = 0"; __start -> a
    a -> a [label="up / ok", do="n = n + 1"]; a -> a [label="look / ok"]; a -> b [label="go / went", guard="n > 2"] })";
  const std::string counter = files_.add("counter.dot", text);
  EXPECT_EQ(run_misstep({"test", counter, "--cover", "--against", counter}).status, 0);
  const Outcome wrong = run_misstep({"test", counter, "--cover", "--json", "--against",
                                     files_.add("wrong.dot", replace_all(text, "went", "stuck"))});
  EXPECT_EQ(wrong.field("/failure/inputs"), R"(["up","up","up","go"])");
  EXPECT_EQ(wrong.field("/failure/confirmed"), "true");
}

TEST_F(CoverCommand, TestPassesAModelWithChoicesOnlyIfTheSystemMakesThemAll) {
  std::string text = "digraph { __start -> s0\n";
  for (int state = 0; state < 12; ++state) {
    text += fmt::format("s{0} -> s{1} [label=\"toss / heads\"]; s{0} -> s{1} [label=\"toss / tails\"]\n",
                        state, (state + 1) % 12);
  }
  const std::string model = files_.add("coins.dot", text + "}");
  const Outcome fair = run_misstep({"test", model, "--cover", "--against", model});
  EXPECT_EQ(fair.status, 0) << fair.out;

  const Outcome biased = run_misstep({"test", model, "--cover", "--", add_program("*) echo heads;;")});
  EXPECT_EQ(biased.status, 3) << biased.out;
  EXPECT_THAT(biased.out, HasSubstr("No answer was wrong"));

  const Outcome wrong =
      run_misstep({"test", model, "--cover", "--json", "--", add_program("*) echo edge;;")});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_EQ(wrong.field("/failure/allowed"), R"(["heads","tails"])");
}

TEST_F(CoverCommand, TestRefusesChoicesThatItCannotFollow) {
  const std::string top = add_levels(40);
  files_.add("level40.dot", "digraph { __start -> a; a -> a [label=\"up39 / ok\"] }");
  const Outcome outcome = run_misstep({"test", top, "--cover", "--", add_program("*) echo ok;;")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the limit is 5,000,000"));
}

}  // namespace
}  // namespace misstep
