#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string kOrders = "examples/orders/orders.csv";
const std::string kProcess = "examples/orders/process.pnml";

/// Explains `trace`, given on standard input, against a regular expression.
Outcome explain_trace(const std::string& regex, std::string_view trace, Words options = {}) {
  options.insert(options.begin(), {"explain", "--json", "--regex", regex, "-"});
  return run_misstep(options, trace);
}

std::string first_edits(const Outcome& run) { return run.field("/cases/0/explanations/0/edits"); }

TEST(ExplainCommand, GivesTheFirstExampleOfThePaper) {
  const Outcome run = explain_trace("(a b* c)*", "a b c a b b c a b c a b b c a b");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.field("/optimal"), "true");
  EXPECT_EQ(first_edits(run), R"([{"op":"insert","at":16,"event":"c","line":1}])");
  EXPECT_EQ(explain_trace("(a b* c)*", "a b c").status, 0);
}

TEST(ExplainCommand, GivesTheLabelledExampleOfThePaper) {
  const Outcome run = explain_trace(
      "(open close)*", "open@A1 close@A2 open@A3 open@B1 close@B2 open@A1 close@A2 open@A3 open@C1 close@C3",
      {"--by-label"});
  EXPECT_EQ(run.field("/distance"), "1");
  EXPECT_THAT(run.field("/explanations/0/edits"),
              HasSubstr(R"("op":"insert-after","label":"A3","event":"close")"));
}

TEST(ExplainCommand, ProvesAPlanOfManyLabelledEditsLeast) {
  std::string log;
  for (int point = 0; point < 40; ++point) log += "open@L" + std::to_string(point) + " read@R\n";
  for (int point = 0; point < 12; ++point)
    log += "open@O read@R close@C read@M" + std::to_string(point) + "\n";
  const Outcome run =
      explain_trace("open read* close", log,
                    {"--format", "sequences", "--by-label", "--max-work", "100000", "--time-limit", "400"});
  EXPECT_EQ(run.field("/optimal"), "true");
  EXPECT_EQ(run.field("/distance"), "14");  // close after R; then C and each M must go
}

TEST(ExplainCommand, HonoursOpsPricesAndPreference) {
  const auto op = [](const Words& options) {
    return explain_trace("(a b* c)*", "a", options).field("/cases/0/explanations/0/edits/0/op");
  };
  EXPECT_EQ(op({}), R"("insert")");
  EXPECT_EQ(op({"--prefer", "delete"}), R"("delete")");
  EXPECT_EQ(op({"--cost", "insert=2"}), R"("delete")");
  const Outcome hopeless = explain_trace("(a b* c)*", "a", {"--ops", "substitute"});
  EXPECT_EQ(hopeless.status, 1);
  EXPECT_EQ(hopeless.field("/distance"), "null");
  EXPECT_EQ(explain_trace("a", "a", {"--cost", "insert=0"}).status, 2);
}

TEST(ExplainCommand, SkipsUnknownEventsAndUnfinishedEndsOnlyWhenAsked) {
  EXPECT_EQ(explain_trace("a b c", "x x a b").field("/distance"), "3");
  EXPECT_EQ(explain_trace("a b c", "x x a b", {"--prefix"}).field("/distance"), "2");
  EXPECT_EQ(first_edits(explain_trace("a b c", "x x a b", {"--ignore-unknown"})),
            R"([{"op":"insert","at":4,"event":"c","line":1}])");
}

TEST(ExplainCommand, OffersTheFirstCorrectionThatIsLegal) {
  const Outcome run = explain_trace("a (b | c d)", "a", {"--legal", "grep -qx d"});
  EXPECT_EQ(run.field("/distance"), "2");
  EXPECT_EQ(run.field("/optimal"), "true");
  EXPECT_EQ(explain_trace("a (b | c d)", "a", {"--legal", "false"}).field("/distance"), "null");
  EXPECT_EQ(explain_trace("a b*", "a", {"--legal", "false", "--max-candidates", "5"}).field("/optimal"),
            "false");
  EXPECT_EQ(explain_trace("a b", "a", {"--legal", "./no-such-program"}).status, 2);
}

TEST(ExplainCommand, NamesTheInputsThatGiveTheClosestOutputs) {
  const Outcome run = run_misstep(
      {"explain", "examples/vending/model.dot", "-", "--match", "outputs", "--ops", "substitute", "--json"},
      "beep beep tea beep tea");
  EXPECT_EQ(run.field("/distance"), "1");
  EXPECT_THAT(run.field("/cases/0/explanations/0/inputs"), testing::EndsWith(R"("coin","push"])"));
}

TEST(ExplainCommand, QuotesLinesAndRanksDeviations) {
  const Outcome run = run_misstep({"explain", kProcess, kOrders, "--case", "order"});
  EXPECT_EQ(run.status, 1);
  for (const char* const part :
       {"insert `pay` after `pack` (line 7)", "7 | 1002,pack,2024-03-04 11:20,store", "expected: pay",
        "`pay` missing after `pack`: 2 of 5 cases", "2 of 5 cases conform", "fitness 0.842"}) {
    EXPECT_THAT(run.out, HasSubstr(part));
  }
}

TEST(ExplainCommand, SaysWhichRuleAnEditServes) {
  const Outcome run =
      run_misstep({"explain", "examples/orders/rules.ltl", kOrders, "--case", "order", "--json"});
  EXPECT_EQ(run.field("/cases/1/explanations/0/edits/0/serves"), R"(["!ship W pay"])");
}

TEST(ExplainCommand, BoundsTheNumberOfCasesThatConform) {
  const auto status = [](const char* bound, const char* count) {
    return run_misstep({"explain", kProcess, kOrders, "--case", "order", bound, count}).status;
  };
  EXPECT_EQ(status("--at-least", "2"), 0);
  EXPECT_EQ(status("--at-least", "3"), 1);
  EXPECT_EQ(status("--at-most", "2"), 0);
  EXPECT_EQ(status("--at-most", "1"), 1);
}

TEST(ExplainCommand, AnswersAlikeFromAPackedPipeAndWithAnyNumberOfJobs) {
  const std::string packed = run_command({"gzip"}, read_bytes(kOrders)).out;
  const Words piped{"explain", kProcess, "-", "--format", "csv", "--case", "order", "-j", "3"};
  EXPECT_EQ(run_misstep(piped, packed).out,
            run_misstep({"explain", kProcess, kOrders, "--case", "order", "-j", "1"}).out);
  EXPECT_EQ(run_misstep(piped, packed.substr(0, packed.size() / 2)).status, 2);
}

TEST(ExplainCommand, NeverSaysThatAnEmptyOrForeignLogConforms) {
  const Outcome empty = explain_trace("a*", "");
  EXPECT_EQ(empty.status, 2);
  EXPECT_THAT(empty.err, HasSubstr("the log holds no events"));
  const Outcome foreign = explain_trace("a*", "A B", {"--ignore-unknown"});
  EXPECT_EQ(foreign.status, 2);
  EXPECT_THAT(foreign.err,
              HasSubstr("the log shares no event with --regex. The log has: A, B. The specification has: a"));
}

TEST(ExplainCommand, PointsOutANameThatIsNearlyRight) {
  const Outcome run = explain_trace("open close", "open Close.");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr(R"(the log has "Close." for "close")"));
}

TEST(ExplainCommand, GivesNoPassThatRestsOnAMistypedName) {
  const auto run = [](const char* formula, Words options = {}) {
    options.insert(options.begin(), {"explain", "--ltl", formula, "-"});
    return run_misstep(options, "request request phase1");
  };
  for (const char* const typo :
       {"G (reqest -> F reply)", "G (Request -> F reply)", "G (reqeust -> F reply)"}) {
    EXPECT_EQ(run(typo).status, 2) << typo;
    EXPECT_THAT(run(typo).err, HasSubstr("give --allow-absent"));
    EXPECT_EQ(run(typo, {"--follow"}).status, 2);
    EXPECT_EQ(run(typo, {"--allow-absent"}).status, 0);
  }
  const Outcome clean = run("G !error & G !phase2");
  EXPECT_EQ(clean.status, 0);
  EXPECT_THAT(clean.out, HasSubstr("Never in the log: error, phase2"));
  EXPECT_EQ(explain_trace("open close?", "open Close Close", {"--ignore-unknown"}).status, 2);
}

TEST(ExplainCommand, LetsACaseBeginMidway) {
  EXPECT_EQ(explain_trace("a b c d", "c d", {"--midway"}).field("/distance"), "0");
  EXPECT_EQ(first_edits(explain_trace("a b c d e", "b c e", {"--midway"})),
            R"([{"op":"insert","at":2,"event":"d","line":1}])");
  EXPECT_EQ(run_misstep({"explain", "--ltl", "!ship W pay", "-", "--midway"}, "ship").status, 0);
}

TEST(ExplainCommand, NamesTheSilentTransitionsOfARun) {
  const Words words{"explain", kProcess, "-", "--silent", "pay", "--show-silent"};
  EXPECT_THAT(run_misstep(words, "receive pack ship").out,
              HasSubstr("run: receive, (split), pack, (pay), ship\n"));
  const Files files;
  const std::string model =
      files.add("a.dot", "digraph { __start0 -> p; p -> q; q -> r [label=a]; r [shape=doublecircle] }");
  EXPECT_EQ(run_misstep({"explain", model, "-", "--show-silent", "--json"}, "a a")
                .field("/cases/0/explanations/0/run"),
            R"([{"silent":"p → q"},{"event":"a"}])");
}

TEST(ExplainCommand, RoundsTheFitnessRightly) {
  EXPECT_THAT(run_misstep({"explain", "--regex", "a b c d e", "-"}, "a").out, HasSubstr("fitness 0.200"));
}

TEST(ExplainCommand, GivesEachCaseItsOwnNameInJunit) {
  const Files files;
  const std::string trace =
      "<trace><string key='concept:name' value='t'/><event><string key='concept:name' "
      "value='a'/></event></trace>";
  run_misstep({"explain", "--regex", "a", files.add("a.xes", "<log>" + trace + trace + "</log>"), "--junit",
               files.path("j.xml")});
  EXPECT_THAT(read_bytes(files.path("j.xml")), HasSubstr("name=\"t (2)\""));
}

TEST(ExplainCommand, SaysSoIfTheLogComesFirst) {
  EXPECT_THAT(run_misstep({"explain", kOrders, kProcess}).err, HasSubstr("give the specification first"));
}

TEST(ExplainCommand, SkipsARowWithoutACaseOnlyIfItsEventIsForeign) {
  const Words columns{"--format", "csv", "--event", "1", "--case", "2"};
  EXPECT_EQ(explain_trace("open close", "open,1\nheartbeat\nclose,1\n", columns).field("/skipped_lines"),
            "1");
  EXPECT_THAT(explain_trace("open close", "open,1\nclose\nclose,1\n", columns).err,
              HasSubstr(R"(:2: the event "close" has no case)"));
}

TEST(ExplainCommand, FindsTheLeakInARealStrace) {
  const Files files;
  const std::string program = files.path("count");
  const std::string trace = files.path("count.strace");
  ASSERT_EQ(run_command({"cc", "-pthread", "-o", program, "examples/leak/count.c"}).status, 0);
  const Outcome traced = run_command(
      {"strace", "-f", "-o", trace, program, kOrders, files.add("empty", ""), "missing", kProcess});
  ASSERT_EQ(traced.status, 0) << traced.err;
  const Outcome run = run_misstep({"explain", "examples/leak/descriptor.re", trace, "--ignore-unknown"});
  EXPECT_EQ(run.status, 1);
  for (const char* const part :
       {"/empty): 2 events, distance 1", "insert `close` after `read`", "; distance 1;"}) {
    EXPECT_THAT(run.out, HasSubstr(part));
  }
}

}  // namespace
}  // namespace misstep
