#include <fmt/core.h>
#include <gmock/gmock.h>

#include "in_process.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/formats/nusmv/smv_flatten.hpp"
#include "misstep/reduce/smv/smv_modular_passes.hpp"
#include "misstep/reduce/smv/smv_passes.hpp"
#include "support/program.hpp"

namespace misstep::smv {
namespace {

/// Every construct that a flat model lacks.
constexpr const char* kEverything = R"(
MODULE main
DEFINE size := 2; table := [1, 2, 3]; grant := TRUE;
VAR
  grid : array 0..size of array 1..2 of {red, green};
  flags : array -1..4 of boolean;
  at : 0..size;
  byte : unsigned word[8];
  left : process cell(self, right, flags, 0);
  right : process cell(left, self, flags, size - 1);
  spare : base;
ASSIGN
  init(grid[0][1]) := red;
  next(byte) := bool(byte[0:0]) ? byte & !byte : (byte << 1) + 0ud8_1;
COMPASSION (left.busy, grid[at][2] = green)
COMPUTE MIN[left.busy, right.busy]
PSLSPEC always (left.busy -> eventually! !flags[4]);
SPEC AG (table[at] < count(left.busy, right.busy, spare.busy) | token)

MODULE base
VAR busy : boolean;

MODULE cell(above, below, shared, me)
ISA base
DEFINE above.token := busy; grant := above.grant;
ASSIGN next(shared[me]) := busy & below.grant;
FAIRNESS running

MODULE unused(x)
VAR inner : cell(x);
)";

std::string flat_text(const std::string& text) { return print(*flattened(parse(text, "m.smv"))); }

TEST(SmvFlatten, PassesReferencesByReferenceAndMakesDefinesOfOtherArguments) {
  EXPECT_EQ(
      flat_text("MODULE main VAR a : array 0..9 of boolean; p : m(a, 1 + 1, self); ISA more\n"
                "MODULE more SPEC AG seen\n"
                "MODULE m(bits, at, top) VAR n : 0..at; ASSIGN next(bits[at + 1]) := !bits[0];\n"
                "DEFINE top.seen := n = 0;"),
      "MODULE main\nVAR\n  a[0] : boolean;\n  a[3] : boolean;\nDEFINE\n  p.at := 1 + 1;\nVAR\n  p.n : 0..2;\n"
      "ASSIGN\n  next(a[3]) := !a[0];\nDEFINE\n  seen := p.n = 0;\nSPEC AG seen\n");
  EXPECT_EQ(flat_text("MODULE main VAR a : array 0..1 of boolean; i : 0..1; p : m(a[i]); MODULE m(x) SPEC x"),
            "MODULE main\nVAR\n  a : array 0..1 of boolean;\n  i : 0..1;\nSPEC a[i]\n");
}

TEST(SmvFlatten, SaysWhatIsWrongWithModules) {
  const auto error = [](const std::string& text) {
    return error_of([&] { std::ignore = parse("MODULE main\n" + text, "m.smv"); });
  };
  EXPECT_EQ(error("VAR p : m;\nMODULE m VAR q : m;"), "m.smv:3: module \"m\" holds itself");
  EXPECT_EQ(error("VAR p : m(1);\nMODULE m"), "m.smv:2: module \"m\" does not take 1 argument");
  EXPECT_EQ(error("VAR p : m;\nSPEC p.x\nMODULE m"), "m.smv:4: \"p.x\" is not declared");
  EXPECT_EQ(error("VAR p : m(nothing);\nMODULE m(unused)"), "");
  EXPECT_EQ(error("VAR p : m(nothing);\nMODULE m(used) INIT used"), "m.smv:3: \"nothing\" is not declared");
  EXPECT_EQ(error("VAR a : array 0..1 of boolean; INIT a[2];"), "m.smv:2: \"a[2]\" is not declared");
  EXPECT_EQ(error("VAR x : boolean; p : m(x); q : m(x);\nMODULE m(y) ASSIGN next(y) := y;"),
            "m.smv:3: \"x\" is assigned twice");
  EXPECT_EQ(error("VAR p : m(p.y);\nMODULE m(y) INIT y;"),
            "m.smv:3: an argument or a constant is nested too deeply, or refers to itself");
  EXPECT_EQ(error("VAR p : array 0..1 of m;\nMODULE m"), "m.smv:2: NuSMV has no arrays of modules");

  std::string doubling = "VAR a : m0;";
  for (int level = 0; level < 60; ++level)
    doubling += fmt::format(" MODULE m{0} VAR a : m{1}; b : m{1};", level, level + 1);
  EXPECT_THAT(error(doubling + " MODULE m60"), testing::HasSubstr("more than 20,000,000 parts"));
}

TEST(SmvModularPasses, GiveOnlyModelsInWhichEveryNameIsDeclared) {
  const Program program = parse(kEverything, "m.smv");
  ASSERT_EQ(print(parse(print(program), "m.smv")), print(program));
  for (const Pass<Program>& pass :
       {drop_modules(), drop_instances(), drop_declarations(false), drop_declarations(true), drop_processes(),
        narrow_arrays(), shorten_components(), in_each_module(drop_statements()),
        in_each_module(inline_defines()), in_each_module(replace_subexpressions())}) {
    SCOPED_TRACE(pass.name);
    int lighter = 0;
    for (std::size_t item = 0; item < pass.count(program); ++item) {
      const std::optional<Program> candidate = pass.apply(program, {item, item + 1});
      if (!candidate) continue;
      lighter += program_weight(*candidate) < program_weight(program) ? 1 : 0;
      const std::string text = print(*candidate);
      const Flattening flattening = flatten(parse(text, "m.smv"), "m.smv");
      EXPECT_TRUE(flattening.missing.empty()) << text;
      EXPECT_FALSE(holds(text, "byte :") && holds(text, "? FALSE")) << "a word was folded as a Boolean:\n"
                                                                    << text;
    }
    EXPECT_GT(lighter, 0);
  }
}

std::string keeping(const std::string& text, const std::string& part) {
  const Reduction reduction =
      reduce_while("m.smv", text, [&part](const std::string& candidate) { return holds(candidate, part); });
  EXPECT_EQ(reduction.format, ReduceFormat::kSmv);
  return reduction.content;
}

TEST(ReduceModularSmv, KeepsOnlyTheConstructThatTheFailureNeeds) {
  EXPECT_THAT(keeping(kEverything, "process"),
              testing::MatchesRegex("MODULE main\nVAR\n  [a-z] : process [a-z];\nMODULE [a-z]\n"));
  EXPECT_THAT(
      keeping(kEverything, "of boolean"),
      testing::MatchesRegex("MODULE main\nVAR\n  [a-z] : array (-?[0-9])\\.\\.-?[0-9] of boolean;\n"));
  EXPECT_THAT(keeping(kEverything, "ISA"), testing::Not(testing::HasSubstr("boolean")));
  EXPECT_THAT(keeping(kEverything, "eventually!"),
              testing::MatchesRegex("MODULE main\nPSLSPEC always \\([A-Z]+ -> eventually! ![A-Z]+\\);\n"));
}

TEST(ReduceModularSmv, EndsFlatIfTheFailureAllows) {
  const Program program = parse(keeping(read_bytes("examples/reduce/bakery.smv"), "xor"), "m.smv");
  EXPECT_TRUE(is_flat(program));
  EXPECT_EQ(program[0].statements.size(), 3U) << print(program);
}

}  // namespace
}  // namespace misstep::smv
