// The limits of docs/limits.md that are cheap to pass. bench/limits.py tries those on size.

#include <gmock/gmock.h>

#include <fstream>

#include "misstep/base/text.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t at = 0; at < count; ++at) all += replace_all(text, "#", std::to_string(at));
  return all;
}

/// AddressSanitizer cannot live under a cap on memory.
Outcome run_capped(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"prlimit", "--cpu=60", misstep_program()});
  if (!kSanitized) arguments.insert(arguments.begin() + 1, "--data=536870912");
  return run_command(arguments);
}

struct PastLimit {
  std::string command;  ///< its words, with {} for the file
  std::string file;
  std::string text;
  std::string cause;
};

void expect_refused(const std::vector<PastLimit>& trials) {
  const Files files;
  const std::string trace = files.add("trace.txt", "a\n");
  for (const auto& [command, name, text, cause] : trials) {
    SCOPED_TRACE(name + ": " + text.substr(0, 60));
    const std::string file = files.add(name, text);
    std::vector<std::string> words;
    for (const std::string_view word : split_words(command))
      words.emplace_back(word == "{}" ? file : word == "TRACE" ? trace : word);
    const Outcome outcome = run_capped(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, AllOf(StartsWith(file + ":"), HasSubstr(cause)));
  }
}

constexpr std::size_t kMany = 100'000;
constexpr const char* kAsModel = "info {}";
constexpr const char* kAsLog = "explain --regex a {}";
constexpr const char* kAsRule = "explain {} TRACE";
constexpr const char* kAsAdapter = "learn --adapter {}";

TEST(Limits, DeepNestingIsRefused) {
  const std::string open = times(kMany, "(");
  const std::string cause = "nested more than 200 deep";
  const auto guarded = [](const std::string& guard) {
    return "digraph { vars=\"n: 0..1 = 0\"; __start -> a; a -> a [label=a, guard=\"" + guard + "\"] }";
  };
  expect_refused({{kAsModel, "a.dot", "digraph " + times(kMany, "{"), cause},
                  {kAsRule, "a.dot", guarded(open), cause},
                  {kAsRule, "a.dot", guarded(times(kMany, "!")), cause},
                  {kAsRule, "a.dot", guarded(times(kMany, "true ? true : ")), cause},
                  {kAsModel, "a.mmd", "stateDiagram\n" + times(1000, "state s# {\n"), cause},
                  {kAsModel, "a.json", times(kMany, "["), cause},
                  {kAsModel, "a.scxml", times(kMany, "<scxml>"), "nested too deeply"},
                  {kAsRule, "a.pnml", "<pnml><net>" + times(kMany, "<page>"), "nested too deeply"},
                  {kAsRule, "a.re", open, cause},
                  {kAsRule, "a.ltl", open, cause},
                  {kAsRule, "a.ltl", times(kMany, "X "), cause},
                  {kAsRule, "a.ltl", times(kMany, "a U "), cause},
                  {kAsRule, "a.ltl", times(kMany, "a -> "), cause},
                  {kAsLog, "a.xes", times(kMany, "<log>"), "nested too deeply"},
                  {kAsLog, "a.jsonl", times(2000, "{\"a\":") + "1" + times(2000, "}"), "too deep"},
                  {"repair examples/vending/model.dot {}", "a.jsonl", times(kMany, "["), cause},
                  {"merge {}", "a.json", times(kMany, "["), cause},
                  {kAsAdapter, "a.toml", "a = " + times(kMany, "["), "nested"},
                  {kAsAdapter, "a.toml", times(kMany, "a.") + "a = 1", "at most 1000 dots"}});
}

TEST(Limits, SmallFilesThatStandForHugeOnesAreRefused) {
  const std::string states = "{" + times(8000, "s# ") + "}";
  expect_refused(
      {{kAsModel, "a.dot", "digraph {" + states + "->" + states + "}", "more than 50,000,000 edges"},
       {kAsModel, "a.kiss2", times(25, "-") + " a a 0\n", "more than 20,000,000 transitions"},
       {"suite {}", "a.dot", "digraph { __start -> s0\n" + times(15'000, "s# -> s0 [label=\"i#/o\"]\n") + "}",
        "over the limit of 200,000,000"},
       {"suite {}", "a.dot", "digraph { __start -> a; a -> a [label=\"i/o\", push=X] }", "past 100 symbols"},
       {kAsModel, "a.scxml", "<!DOCTYPE scxml [<!ENTITY a \"aa\">]><scxml>&a;</scxml>", "declares an entity"},
       {kAsModel, "a.msc", "msc { a; a -> a [arcskip=1001]; }", "from 0 to 1000"},
       {kAsModel, "a.msc", "msc { a; " + times(1000, "a -> a, ") + "a -> a; }", "1,000 in one row"},
       {kAsRule, "a.pnml",
        "<pnml><net><place id='p'><initialMarking><text>1000001</text></initialMarking></place></net></pnml>",
        "from 0 to 1000000"},
       {kAsLog, "a.txt", std::string(2 * kMany, 'a'), "limit of 65,536 bytes"}});
}

TEST(Limits, LongChainsNeedNoDeepStack) {
  const Files files;
  const std::string trace = files.add("trace.txt", "a\n");
  const std::string model = "digraph { vars=\"n: 0..1 = 0\"; __start -> s; s -> s [label=a, guard=\"%\"] }";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.re", times(kMany, "a | ") + "a"},
           {"a.re", "a" + times(kMany, "*")},
           {"a.ltl", times(kMany, "b | ") + "a"},
           {"a.ltl", times(kMany / 5, "a & ") + "a"},
           {"a.dot", replace_all(model, "%", times(kMany, "n + ") + "n == 0")},
           {"a.dot", replace_all(model, "%", times(kMany, "n == 0 && ") + "true")}}) {
    const Outcome outcome = run_capped({"explain", files.add(name, text), trace});
    EXPECT_EQ(outcome.status, 0) << text.substr(0, 90) << outcome.err;
  }
}

TEST(Limits, NumbersAreBounded) {
  const auto loop = [](const std::string& attributes) {
    return "digraph { vars=\"n: 0..9 = 0\"; __start -> a; a -> a [label=a, " + attributes + "] }";
  };
  expect_refused({{kAsModel, "a.dot", loop("cost=1000000001"), "from 0 to 1000000000"},
                  {kAsRule, "a.dot", loop("guard=\"n * 4000000000000000000 > 0\""), "the largest number"}});
}

TEST(Limits, ModulesAreBounded) {
  const Files files;
  constexpr int kLevels = 1002;
  const auto level = [&](int at) { return files.path(std::to_string(at) + ".dot"); };
  std::ofstream(level(kLevels)) << "digraph { __start -> a; a -> b [label=x]; b [shape=doublecircle] }";
  for (int at = 0; at < kLevels; ++at) {
    std::ofstream(level(at)) << "digraph { node [module=\"" << at + 1
                             << ".dot\"]; a -> b [label=x]; b [shape=doublecircle] }";
  }
  EXPECT_THAT(run_capped({"cover", level(0)}).err, HasSubstr("nested more than 1,000 deep"));
  EXPECT_THAT(run_capped({"convert", level(kLevels - 40), "--flatten"}).err, HasSubstr("limit is 5,000,000"));
  EXPECT_THAT(run_capped({"cover", level(kLevels - 40)}).err, HasSubstr("100,000,000"));
}

TEST(Limits, AFormulaWithTooManyAlternativesGivesNoVerdict) {
  const std::string formula = "X (" + times(13, "(X a# | X b#) & ") + "true)";
  const Outcome explained = run_misstep({"explain", "--ltl", formula, "-"}, "a0 a0 a0");
  EXPECT_EQ(explained.status, 3);
  EXPECT_THAT(explained.out, HasSubstr("1 undecided"));
}

TEST(Limits, AFormulaWithTooManyChoicesIsNotChecked) {
  const Files files;
  const std::string model =
      files.add("a.dot", "digraph { __start -> s\n" + times(13, "s -> s [label=\"a#/b#\"]\n") + "}");
  const std::string formula = "X (" + times(13, "(X a# | X b#) & ") + "true)";
  const Outcome outcome = run_capped({"check", "--ltl", formula, "--against", model});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("automaton is too large"));
}

TEST(Limits, ASystemThatMayBeInTooManyStatesGivesNoVerdict) {
  const Files files;
  const std::string model =
      files.add("a.dot", "digraph { __start -> s\n" + times(10'010, "s -> t# -> s [label=\"a/x\"]\n") + "}");
  const Outcome outcome = run_capped({"test", model, "--cover", "--against", model});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("over 10,000 configurations"));
}

TEST(Limits, OptionsAreBounded) {
  for (const auto& [command, limit] :
       std::vector<std::pair<std::string, std::string>>{{"info M -j 1025", "1024"},
                                                        {"test M --against M --shard 1/1000001", "1000000"},
                                                        {"suite M --extra-states 10001", "10000"},
                                                        {"suite M --reset-cost 1000000001", "1000000000"},
                                                        {"learn --against M --extra-states 20001", "20000"},
                                                        {"learn --against M --reset-cost 100001", "100000"},
                                                        {"explain M M --cost insert=10001", "10000"},
                                                        {"game M M --horizon 100001", "100000"},
                                                        {"repair M M --add-states 1001", "1000"}}) {
    const std::string line = replace_all(command, "M", "examples/vending/model.dot");
    const std::vector<std::string_view> words = split_words(line);
    const Outcome outcome = run_capped({words.begin(), words.end()});
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(replace_all(outcome.err, ",", ""), HasSubstr(" " + limit + "\n")) << command;
  }
}

TEST(Limits, AnEndlessReplyGivesNoVerdict) {
  const Outcome outcome = run_capped(
      {"test", "examples/vending/model.dot", "--", "sh", "-c", "read -r _; tr '\\0' a </dev/zero"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("longer than 1,048,576 bytes (--max-reply)"));
}

}  // namespace
}  // namespace misstep
