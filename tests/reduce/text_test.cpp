#include <fmt/core.h>
#include <gtest/gtest.h>

#include "in_process.hpp"
#include "misstep/formats/runs.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

bool balanced(const std::string& text) {
  int depth = 0;
  for (const char c : text) {
    depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
    if (depth < 0) return false;
  }
  return depth == 0;
}

TEST(ReduceText, RemovesLinesBracketsAndTokens) {
  const std::string text = "int f(int a) {\n  if (a > 0) {\n    return g(a, (boom));\n  }\n}\nint h() {\n}\n";
  const Reduction reduction = reduce_while("f.c", text, [](const std::string& candidate) {
    return balanced(candidate) && holds(candidate, "g(") && holds(candidate, "boom");
  });
  std::string compact = reduction.content;
  std::erase_if(compact, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_EQ(compact, "g(boom)");
  EXPECT_EQ(reduction.minimal_in, "line or token");
}

TEST(ReduceText, HalvesALongListOnOneLine) {
  std::string text = "(";
  for (int item = 0; item < 2000; ++item) text += fmt::format("(item{}, x),", item);
  text.back() = ')';
  int runs = 0;
  const Reduction reduction = reduce_while("list", text, [&runs](const std::string& candidate) {
    ++runs;
    return balanced(candidate) && !holds(candidate, ",)") && holds(candidate, "(item700,") &&
           holds(candidate, "(item1500,");
  });
  EXPECT_LT(reduction.content.size(), 32U) << reduction.content;
  EXPECT_LT(runs, 300);
}

TEST(ReduceText, HalvesADeepNest) {
  std::string text;
  for (int level = 0; level < 2000; ++level) text += "f(";
  text += "core" + std::string(2000, ')');
  int runs = 0;
  const Reduction reduction = reduce_while("nest", text, [&runs](const std::string& candidate) {
    ++runs;
    return balanced(candidate) && holds(candidate, "core)))");
  });
  EXPECT_EQ(reduction.content, "(((core)))");
  EXPECT_LT(runs, 300);
}

TEST(ReduceText, TakesAnyBytes) {
  const std::string needed("\xff\0", 2);
  EXPECT_EQ(reduce_while("blob", "\x01)]}" + needed + "\r\n{[(",
                         [&](const std::string& text) { return holds(text, needed); })
                .content,
            needed + "\r\n");
  EXPECT_EQ(reduce_while("empty.cnf", "", [](const std::string&) { return true; }).content, "");
}

TEST(ReduceEvents, KeepsEachEventWhole) {
  const Reduction reduction = reduce_while("run.trace", "open@A1 read@A2\nwrite@B1 close@B2\n",
                                           [](const std::string& text) { return holds(text, "write"); });
  EXPECT_EQ(reduction.content, "write@B1\n");
  EXPECT_EQ(reduction.minimal_in, "line or event");
}

TEST(ReduceJsonLines, DropsAnInputTogetherWithItsOutput) {
  const Files files;
  const std::string text =
      R"({"inputs": ["a"], "outputs": ["x"]})"
      "\n"
      R"({"outputs": ["x", "],\"", "tea", "z"], "note": {"k": [1]}, "inputs": ["a", "b", "push", "d"]})"
      "\r\n";
  const Reduction reduction = reduce_while("runs.jsonl", text, [&files](const std::string& candidate) {
    Names inputs;
    Names outputs;
    read_runs(files.add("runs.jsonl", candidate), inputs, outputs,
              [](const auto&, std::size_t) { return true; });
    return outputs.find("tea") != kNone;
  });
  EXPECT_EQ(reduction.content, "{\"outputs\": [\"tea\"], \"inputs\": [\"push\"]}\r\n");
  EXPECT_EQ(reduction.minimal_in, "line or step");
}

TEST(Reduce, TellsTheFormatFromTheContent) {
  const auto format = [](const std::string& text) {
    return reduce_while("input", text, [](const std::string&) { return true; }).format;
  };
  EXPECT_EQ(format("\xEF\xBB\xBF"
                   "c title\np cnf 1 1\n1 0\n"),
            ReduceFormat::kDimacs);
  EXPECT_EQ(format("-- title\nMODULE main\n"), ReduceFormat::kSmv);
  EXPECT_EQ(format("{\"inputs\": []}\n"), ReduceFormat::kJsonLines);
  EXPECT_EQ(format("MODULE main\nMODULE other\n"), ReduceFormat::kSmv);
}

}  // namespace
}  // namespace misstep
