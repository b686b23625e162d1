#include <fmt/core.h>
#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kLink = "examples/link/model.dot";
const std::string kDuplicating = "examples/link/duplicating.dot";

// A server that answers `early` to NOOP and SYST before a login, and `again` to a second login.
std::string server(const Files& files, const std::string& name, const std::string& early,
                   const std::string& again, const std::string& more = "") {
  return files.add(name + ".dot", fmt::format(R"(digraph {{ __start -> {0}0
    {0}0 -> {0}1 [label="USER/331"]; {0}0 -> {0}0 [label="NOOP/{1}"]; {0}0 -> {0}0 [label="SYST/{1}"]
    {0}1 -> {0}1 [label="USER/{2}"]; {0}1 -> {0}1 [label="NOOP/200"]; {0}1 -> {0}1 [label="SYST/200"]; {3} }})",
                                              name, early, again, more));
}

std::string chart(const Files& files, const std::string& name, const std::string& lines) {
  return files.add(name + ".mmd", "stateDiagram-v2\n" + lines);
}

TEST(DiffCommand, GivesAShortestWitnessAndTheLinesOfBothModels) {
  const Outcome json = run_misstep({"diff", kLink, kDuplicating, "--json"});
  EXPECT_EQ(json.status, 1);
  EXPECT_EQ(json.field("/conforms"), "false");
  EXPECT_EQ(json.field("/witness"), R"(["send","poll","poll"])");
  EXPECT_EQ(json.field("/observed"), R"(["queued","delivered","delivered"])");
  EXPECT_THAT(run_misstep({"diff", kLink, kDuplicating}).out,
              HasSubstr("examples/link/model.dot:7: state idle gives empty\n"
                        "  examples/link/duplicating.dot:15: state stale gives delivered\n"));
}

TEST(DiffCommand, TellsConformingFromSame) {
  const Outcome narrower = run_misstep({"diff", kDuplicating, kLink, "--json"});
  EXPECT_EQ(narrower.status, 0);
  EXPECT_EQ(narrower.field("/same"), "false");
  EXPECT_EQ(narrower.field("/conforms"), "true");
  EXPECT_EQ(narrower.field("/witness"), "null");
  EXPECT_EQ(run_misstep({"diff", kLink, "-", "--json"}, read_bytes(kLink)).field("/same"), "true");
}

TEST(DiffCommand, MatchesInputsAndOutputsByName) {
  const Files files;
  const std::string first =
      files.add("a.dot", R"(digraph { __start -> p; p -> p [label="a/x"]; p -> p [label="b/y"] })");
  const auto against = [&](const std::string& edges) {
    return run_misstep({"diff", first, "-", "--json"}, "digraph { __start -> q; " + edges + " }");
  };
  EXPECT_EQ(against(R"(q -> q [label="b/y"]; q -> q [label="a/x"])").field("/same"), "true");
  EXPECT_EQ(against(R"(q -> q [label="c/z"]; q -> q [label="b/y"]; q -> q [label="a/x"])").status, 0);
  const Outcome partial = against(R"(q -> r [label="a/x"]; q -> q [label="b/y"]; r -> r [label="b/y"])");
  EXPECT_EQ(partial.field("/witness"), R"(["a","a"])");
  EXPECT_EQ(partial.field("/differences/0/outputs"), R"(["x",null])");
}

TEST(DiffCommand, TabulatesSeveralImplementationsAndSaysWhichAgree) {
  const Files files;
  const std::vector<std::string> words{"diff",
                                       server(files, "a", "530", "530"),
                                       server(files, "b", "200", "331"),
                                       server(files, "c", "530", "530"),
                                       "--junit",
                                       files.path("junit.xml")};
  const Outcome text = run_misstep(words);
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, testing::EndsWith("3 differences:\n"
                                          "#  input       a.dot  b.dot  c.dot  after\n"
                                          "1  NOOP, SYST  530    200    530    (the start)\n"
                                          "2  USER        530    331    530    USER\n"
                                          "\n"
                                          "a.dot and c.dot agree with each other.\n"));
  EXPECT_THAT(read_bytes(files.path("junit.xml")),
              AllOf(HasSubstr(R"(tests="3" failures="3")"), HasSubstr(R"(name="USER / 530 vs 331 vs 530")")));
  const Outcome json = run_misstep({"diff", words[1], words[2], words[3], "--json"});
  EXPECT_EQ(json.field("/differences/2"),
            R"({"input":"USER","outputs":["530","331","530"],"witness":["USER","USER"]})");
  EXPECT_EQ(json.field("/groups"), "[[0,2],[1]]");
}

TEST(DiffCommand, NamesTheInputsThatNotAllHaveAndLeavesThemOut) {
  const Files files;
  const std::string first = server(files, "a", "530", "530", R"(a0 -> a0 [label="FEAT/211"])");
  const Outcome same = run_misstep({"diff", first, server(files, "b", "530", "530")});
  EXPECT_EQ(same.status, 0);
  EXPECT_THAT(same.out,
              AllOf(HasSubstr("agree on the inputs that they share"), HasSubstr("not in b.dot: FEAT")));
  const Outcome other = run_misstep({"diff", first, server(files, "c", "530", "331"), "--json"});
  EXPECT_EQ(other.field("/left_out"), R"(["FEAT"])");
  EXPECT_EQ(other.field("/witness"), R"(["USER","USER"])");
  const Outcome apart = run_misstep({"diff", first, "examples/vending/model.dot"});
  EXPECT_EQ(apart.status, 2);
  EXPECT_THAT(apart.err, HasSubstr("no input in common"));
}

TEST(DiffCommand, ChartsWhoseArrowsSwapTargetsAreNotTheSame) {
  const Files files;
  const std::string ends = "[*] --> Open\nWon --> [*]\nLost --> [*]\n";
  const Outcome run =
      run_misstep({"diff", chart(files, "old", ends + "Open --> Won: sign\nOpen --> Lost: quit\n"),
                   chart(files, "new", ends + "Open --> Lost: sign\nOpen --> Won: quit\n")});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("new.mmd:5  Open --sign--> Lost  (was Open --sign--> Won)"));
  EXPECT_THAT(run.out, testing::ContainsRegex("sign +Won +Lost"));
}

TEST(DiffCommand, AnEventThatAChartGainsOrLosesIsADifference) {
  const Files files;
  for (const std::string answer : {"", " / ok"}) {
    const std::string both = fmt::format("[*] --> Off\nOff --> On: up{0}\nOn --> Off: down{0}\n", answer);
    const std::string less = chart(files, "less", both);
    const std::string more = chart(files, "more", both + "On --> Off: cut" + answer + "\n");
    const Outcome lost = run_misstep({"diff", more, less, "--json"});
    EXPECT_EQ(lost.status, 1);
    EXPECT_EQ(lost.field("/witness"), R"(["up","cut"])");
    EXPECT_EQ(lost.field("/changes/0/kind"), R"("removed")");
    EXPECT_EQ(run_misstep({"diff", less, more, "--undrawn", "ignored"}).status, 1);
    EXPECT_EQ(run_misstep({"diff", less, more}).status, answer.empty() ? 1 : 0);
  }
}

TEST(DiffCommand, ListsTheArrowsOfNestedChartsAndTheTestsThatTakeThem) {
  const Files files;
  const std::string text = R"([*] --> Off
Off --> On: power / hum
state On {
  [*] --> Low
  Low --> High: up / click
  High --> Low: down / click
}
On --> Off: power / quiet
)";
  const std::string tests = files.add("tests.jsonl", R"({"inputs": ["power"]}
{"inputs": ["power", "up", "down"]}
{"inputs": ["power", "up", "power"]})");
  const Outcome run = run_misstep(
      {"diff", chart(files, "old", text),
       chart(files, "new",
             replace_all(replace_all(text, "down / click", "down / clack"), "On --> Off", "Low --> Off")),
       "--suite", tests, "--json"});
  EXPECT_EQ(run.field("/changes/0/kind"), R"("changed")");
  EXPECT_EQ(run.field("/changes/0/tests"), "[2]");
  EXPECT_EQ(run.field("/changes/1/kind"), R"("moved")");
  EXPECT_EQ(run.field("/changes/1/was/state"), R"("On")");
  EXPECT_EQ(run.field("/changes/1/line"), "9");
  EXPECT_EQ(run.field("/touched_tests"), "[2,3]");
}

TEST(DiffCommand, StatesThatToolsNumberedAreNotMatchedByName) {
  const Files files;
  const auto ring = [&](const std::string& name, int step) {
    std::string dot = "digraph { __start -> s0\n";
    for (int at = 0; at < 5; ++at)
      dot += fmt::format("s{} -> s{} [label=\"a/{}\"]\n", at * step % 5, (at + 1) * step % 5, at);
    return files.add(name, dot + "}");
  };
  EXPECT_THAT(run_misstep({"diff", ring("a.dot", 1), ring("b.dot", 2)}).out,
              AllOf(testing::StartsWith("same"), Not(HasSubstr("moved"))));
}

TEST(DiffCommand, ACounterWithoutABoundGivesNoFalseVerdict) {
  const Files files;
  const std::string taking =
      "[*] --> Up\nUp --> Up: pop [n > 0] / item, n--\nUp --> Up: pop [n == 0] / none\n";
  const std::string endless = chart(files, "endless", taking + "Up --> Up: push / ok, n++\n");
  const std::string limited = chart(
      files, "limited", taking + "Up --> Up: push [n < 30] / ok, n++\nUp --> Up: push [n == 30] / full\n");
  for (const auto& [a, b] : {std::pair(endless, limited), std::pair(limited, endless)}) {
    const Outcome run = run_misstep({"diff", a, b, "--json"});
    EXPECT_EQ(run.status, 1);
    EXPECT_EQ(run.field("/differences/0/witness/30"), R"("push")");
    EXPECT_THAT(run.field("/differences"), AllOf(HasSubstr("full"), Not(HasSubstr("null"))));
  }
  const Outcome run = run_misstep({"diff", endless, endless, "--json", "--junit", files.path("junit.xml")});
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(run.field("/conforms"), "null");
  EXPECT_THAT(run.field("/cut_off"), HasSubstr("n within"));
  EXPECT_THAT(read_bytes(files.path("junit.xml")), AllOf(HasSubstr(R"(errors="1")"), HasSubstr("n within")));
}

TEST(DiffCommand, TellsTwoDiagramsOfOnePageApart) {
  const Files files;
  const std::string block = "```mermaid\nstateDiagram-v2\n[*] --> On\nOn --> On: ask / {}\n```\n";
  const std::string page =
      files.add("page.md", replace_all(block, "{}", "yes") + replace_all(block, "{}", "no"));
  EXPECT_THAT(run_misstep({"diff", page + ":2", page + ":7"}).out, HasSubstr("input  page.md:2  page.md:7"));
}

TEST(DiffCommand, AcceptorsAreComparedByTheirWords) {
  const Files files;
  const auto acceptor = [&](const std::string& name, const std::string& edges) {
    return files.add(name, "digraph { __start -> even; even [shape=doublecircle]; " + edges + " }");
  };
  const std::string pairs = acceptor("pairs.dot", "even -> odd [label=a]; odd -> even [label=a]");
  const std::string all = acceptor("all.dot", "even -> even [label=a]");
  EXPECT_EQ(run_misstep({"diff", all, pairs}).status, 0);
  EXPECT_EQ(run_misstep({"diff", pairs, all, pairs, "--json"}).field("/differences"),
            R"([{"input":"a","outputs":["0","1","0"],"witness":["a"]}])");
}

TEST(DiffCommand, ARefusalFitsAnyAnswerThatNoArrowGives) {
  const Files files;
  const std::string gate = chart(
      files, "gate", "%% undrawn: refused\n[*] --> Shut\nShut --> Open: in / ok\nOpen --> Shut: out / ok\n");
  const auto learned = [&](const std::string& answer) {
    return files.add("learned.dot",
                     R"(digraph { __start -> s0; s0 -> s1 [label="in/ok"]; s1 -> s0 [label="out/ok"]
      s0 -> s0 [label="out/409"]; s1 -> s1 [label="in/)" +
                         answer + "\"] }");
  };
  EXPECT_EQ(run_misstep({"diff", gate, learned("423")}).status, 0);
  EXPECT_EQ(run_misstep({"diff", gate, learned("ok"), "--json"}).field("/witness"), R"(["in","in"])");
}

}  // namespace
}  // namespace misstep
