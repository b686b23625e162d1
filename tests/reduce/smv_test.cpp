#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "in_process.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/random.hpp"
#include "misstep/reduce/smv/smv_edit.hpp"
#include "misstep/reduce/smv/smv_passes.hpp"
#include "support/program.hpp"

namespace misstep::smv {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kHead =
    "MODULE main VAR a : boolean; b : boolean; c : boolean; n : 0..3; m : {on, off};\n";

Expr formula(const std::string& text, const std::string& section = "SPEC") {
  return parse(kHead + section + " " + text, "m.smv").front().statements.back().value;
}

/// Fully bracketed, over a, b, c and the two `constants`.
std::string random_formula(Random& random, int depth, const std::vector<std::string>& constants) {
  if (depth == 0 || random.chance(0.15)) {
    return random.chance(0.25) ? constants[random.below(2)]
                               : std::string(1, static_cast<char>('a' + random.below(3)));
  }
  std::vector<std::string> parts(5);
  for (std::string& part : parts) part = "(" + random_formula(random, depth - 1, constants) + ")";
  const std::vector<std::string> infix{"&", "|", "&", "|", "xor", "xnor", "->", "<->", "=", "!="};
  const std::size_t pick = random.below(infix.size() + 4);
  if (pick < infix.size()) return fmt::format("{} {} {}", parts[0], infix[pick], parts[1]);
  if (pick == infix.size()) return fmt::format("{} ? {} : {}", parts[0], parts[1], parts[2]);
  if (pick > infix.size() + 1) return "!" + parts[0];
  return fmt::format("case {} : {}; {} : {}; {} : {}; esac", parts[0], parts[1], parts[2], parts[3],
                     constants[1], parts[4]);
}

/// Bit i is the value in row i of the truth table over a, b and c.
unsigned table(const Expr& expr) {
  constexpr unsigned kAll = 0xff;
  if (expr->op == Op::kName) return expr->text == "a" ? 0xf0 : expr->text == "b" ? 0xcc : 0xaa;
  if (expr->op == Op::kConstant) return *truth(expr) ? kAll : 0;
  std::vector<unsigned> parts;
  parts.reserve(expr->parts.size());
  for (const Expr& part : expr->parts) parts.push_back(table(part));
  unsigned value = parts.back();
  parts.resize(parts.size() - (expr->op == Op::kCase ? 2 : 1));
  if (expr->op == Op::kCase || expr->op == Op::kChoose) {
    for (std::size_t at = parts.size(); at > 0; at -= 2)
      value = (parts[at - 2] & parts[at - 1]) | (~parts[at - 2] & value);
    return value;
  }
  for (const unsigned part : parts) {
    if (expr->op == Op::kAnd) value &= part;
    if (expr->op == Op::kOr) value |= part;
    if (expr->op == Op::kImplies) value |= ~part & kAll;
    if (expr->op == Op::kXor || expr->op == Op::kUnequal) value ^= part;
    if (expr->op == Op::kXnor || expr->op == Op::kIff || expr->op == Op::kEqual) value ^= ~part & kAll;
  }
  return expr->op == Op::kNot ? ~value & kAll : value;
}

/// The only constant that may be left inside a formula is the last guard or a value of a `case`.
void expect_simple(const Expr& expr) {
  for (std::size_t index = 0; index < expr->parts.size(); ++index) {
    const Expr& part = expr->parts[index];
    const bool may_be_constant =
        expr->op == Op::kCase && (!is_guard(*expr, index) || index + 2 == expr->parts.size());
    EXPECT_TRUE(may_be_constant || !truth(part)) << print(expr);
    EXPECT_FALSE(part->op == expr->op &&
                 (part->op == Op::kNot || part->op == Op::kAnd || part->op == Op::kOr))
        << print(expr);
    expect_simple(part);
  }
}

TEST(SmvSimplifier, KeepsTheTruthTableAndTheDialect) {
  for (std::uint64_t seed = 0; seed < 1500 && !HasFailure(); ++seed) {
    Random random(seed);
    const bool digits = seed % 2 == 0;
    const std::vector<std::string> constants{digits ? "0" : "FALSE", digits ? "1" : "TRUE"};
    const std::string text = random_formula(random, 3, constants);
    SCOPED_TRACE(text);
    const auto read = [&constants](const std::string& spec) {
      return formula(spec, "INIT " + constants[1] + " SPEC");
    };
    const Expr original = read(text);
    const Expr simple = Simplifier(digits).simplify(original);
    EXPECT_EQ(table(simple), table(original)) << print(simple);
    expect_simple(simple);
    EXPECT_TRUE(same(Simplifier(digits).simplify(simple), simple)) << print(simple);
    EXPECT_EQ(print(simple).find_first_of(digits ? "TF" : "01"), std::string::npos);
    EXPECT_EQ(table(read(print(original))), table(original)) << print(original);
    EXPECT_TRUE(same(read(print(simple)), simple)) << print(simple);
  }
}

TEST(SmvSimplifier, FoldsScalars) {
  const auto simple = [](const std::string& text) {
    return print(Simplifier(false).simplify(formula(text)));
  };
  EXPECT_EQ(simple("on = off | n = 1 + 2 * 3 mod 4"), "n = 3");
  EXPECT_EQ(simple("2 <= 2 & !(2 < 2) & 3 > -1 & on in {off, on} & n = 1"), "n = 1");
  EXPECT_EQ(simple("n = 1 / 0"), "n = 1 / 0");
  EXPECT_EQ(simple("AG (a | TRUE)"), "AG TRUE");
}

TEST(SmvPrinter, PrintsOnlyTheBracketsThatAreNeeded) {
  for (const auto& [given, printed] : std::vector<std::pair<std::string, std::string>>{
           {"((a & b) | (!c))", "a & b | !c"},
           {"(a | b) & c", "(a | b) & c"},
           {"(a xor b) | (b xor c)", "a xor b | (b xor c)"},
           {"a->b -> c", "a -> (b -> c)"},
           {"(a -> b) -> c", "(a -> b) -> c"},
           {"(AG a) & b", "AG a & b"},
           {"AG (a & b)", "AG (a & b)"},
           {"AG (a = b)", "AG a = b"},
           {"!(AG (!a))", "!AG !a"},
           {"(!(AG a)) = b", "(!AG a) = b"},
           {"E[(a | b) U (c)]", "E [ a | b U c ]"},
           {"A[(a ? b : c) U (a -> (a ? b : c))]", "A [ (a ? b : c) U (a -> a ? b : c) ]"},
           {"(E[a U b]) = c", "(E [ a U b ]) = c"},
           {"E[a BU 0..2 (ABF 1..2 b)]", "E [ a BU 0..2 ABF 1..2 b ]"},
           {"({1, 2}) + 1 in {2, 3}", "({1, 2}) + 1 in {2, 3}"},
           {"(a ? b : c) ? (a ? b : c) : (a ? b : c)", "(a ? b : c) ? a ? b : c : a ? b : c"},
           {"n - (n - 1) = -(-1)", "n - (n - 1) = -(-1)"},
           {"case a : b; !a : c; esac", "case a : b; TRUE : c; esac"}}) {
    EXPECT_EQ(print(formula(given)), printed);
  }
  EXPECT_EQ(print(formula("G ((a U b) & (X c))", "LTLSPEC")), "G (a U b & X c)");
}

TEST(SmvReader, ReadsEverySectionAndKindOfName) {
  const Module module =
      parse(
          "-- title\r\nMODULE main /-- block\n --/ ASSIGN init (s . 0) := {0, 1}; w [3] := \"a b\" union "
          "a--x;\n"
          "VAR s.0 : boolean; w[3] : boolean; VAR IVAR \"a b\" : boolean; FROZENVAR a--x : -1..1;\n"
          "DEFINE .M@1 := case s.0 : next(s.0); esac; CONSTANTS p, q; TRANS .M@1; FAIRNESS s.0\n"
          "INVARSPEC NAME safe := s.0",
          "m.smv")
          .front();
  EXPECT_TRUE(module.digits);
  EXPECT_EQ(
      print(module),
      "MODULE main\nASSIGN\n  init(s.0) := {0, 1};\n  w[3] := \"a b\" union a--x;\nVAR\n  s.0 : boolean;\n"
      "  w[3] : boolean;\nIVAR\n  \"a b\" : boolean;\nFROZENVAR\n  a--x : -1..1;\nDEFINE\n"
      "  .M@1 := case s.0 : next(s.0); 1 : 1; esac;\nCONSTANTS p;\nCONSTANTS q;\nTRANS .M@1\nFAIRNESS s.0\n"
      "INVARSPEC NAME safe := s.0\n");
  EXPECT_FALSE(parse("MODULE main VAR n : 0..1; ASSIGN init(n) := 0;", "m.smv").front().digits);
}

TEST(SmvReader, SaysWhatItDoesNotRead) {
  const auto error = [](const std::string& text) {
    return error_of([&] { std::ignore = parse(kHead + text, "m.smv"); });
  };
  EXPECT_EQ(error("VAR bit : cell(a);"), "m.smv:2: there is no module \"cell\"");
  EXPECT_EQ(error("\nSPEC a &"), "m.smv:3: expected an expression, found the end");
  EXPECT_EQ(error("DEFINE a := b;"), "m.smv:2: \"a\" is declared twice");
  EXPECT_THAT(error("DEFINE d := next(a); ASSIGN next(a) := d;"), HasSubstr("circular"));
  EXPECT_EQ(error("SPEC " + std::string(100'000, '(')), "m.smv:2: nested more than 1000 deep");
}

TEST(SmvEdit, FollowsALongChainOfDefinesWithoutRecursion) {
  constexpr int kLength = 30'000;
  std::string text = kHead + std::string("DEFINE ");
  for (int link = 0; link < kLength; ++link) text += fmt::format("d{} := !d{};\n", link, link + 1);
  const Module module = parse(text + fmt::format("d{} := a; SPEC AG d0", kLength), "m.smv").front();
  EXPECT_EQ(print(pruned(module)), "MODULE main\nVAR\n  a : boolean;\nSPEC AG a\n");
}

/// It parses, so nothing is circular or given twice; and every name is declared, and a set is only ever
/// assigned.
void expect_well_formed(const std::string& text) {
  const Module module = parse(text, "m.smv").front();
  std::set<std::string> declared{"boolean"};
  for (const Statement& statement : module.statements) {
    if (!statement.assigns()) declared.insert(statement.name);
  }
  for (const Statement& statement : module.statements) {
    EXPECT_TRUE(declared.contains(statement.name)) << text;
    each_leaf(statement.value, [&](const Node& used, bool /*in_next*/) {
      EXPECT_TRUE(used.op == Op::kConstant || declared.contains(used.text)) << used.text << " in\n" << text;
    });
    EXPECT_FALSE(statement.states() && holds(print(statement.value), "{")) << text;
  }
}

TEST(SmvPasses, GiveOnlyWellFormedModels) {
  const Module module =
      parse(
          "MODULE main VAR a : boolean; b : boolean; copy : boolean; pick : boolean; m : {on, off}; k : {on, "
          "off};\n"
          "  n : 0..3; CONSTANTS red, spare;\n"
          "ASSIGN init(a) := b; next(b) := !next(a); copy := a xor b; pick := {TRUE, FALSE}; init(n) := 2;\n"
          "  next(m) := case both : on; n < 2 : {on, off}; TRUE : k; esac; next(n) := (n + 1) mod 4;\n"
          "DEFINE both := copy & pick; colour := a ? red : on; TRANS next(copy) | k = off\n"
          "SPEC NAME live := AG (both -> AF colour = m)",
          "m.smv")
          .front();
  for (const Pass<Module>& pass :
       {drop_statements(), drop_constants(), fix_variables(Fixed::kLow), fix_variables(Fixed::kHigh),
        fix_variables(Fixed::kMixed), fix_defines(false), fix_defines(true), inline_defines(),
        merge_variables(6), replace_subexpressions(), shorten_names()}) {
    SCOPED_TRACE(pass.name);
    int lighter = 0;
    for (std::size_t item = 0; item < pass.count(module); ++item) {
      const std::optional<Module> candidate = pass.apply(module, {item, item + 1});
      if (!candidate) continue;
      lighter += weight(*candidate) < weight(module) ? 1 : 0;
      expect_well_formed(print(*candidate));
      expect_well_formed(print(pruned(*candidate)));
    }
    EXPECT_GT(lighter, 0);
  }
}

TEST(ReduceSmv, LeavesOnlyWhatTheFailureNeeds) {
  const Reduction reduction =
      reduce_while("m.smv", read_bytes("examples/reduce/counter.smv"), [](const std::string& text) {
        expect_well_formed(text);
        return holds(text, "xor");
      });
  EXPECT_THAT(reduction.content, testing::MatchesRegex("MODULE main\nVAR\n(  [a-z] : boolean;\n){2}ASSIGN\n"
                                                       "  next\\([a-z]\\) := [a-z] xor [a-z];\n"));
  EXPECT_EQ(reduction.minimal_in, "assignment, constraint or property");
}

TEST(ReduceSmv, KeepsAnUnusedDefineOrUnsimplifiedExpressionThatTheFailureNeeds) {
  const std::string text = kHead + std::string("DEFINE odd := !!(a & b); SPEC AG (c | a)");
  const Reduction reduction =
      reduce_while("m.smv", text, [](const std::string& candidate) { return holds(candidate, "!!"); });
  EXPECT_THAT(reduction.content, HasSubstr(":= !!"));
  EXPECT_THAT(reduction.content, Not(ContainsRegex("SPEC|0..3")));
}

}  // namespace
}  // namespace misstep::smv
