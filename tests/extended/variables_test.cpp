#include "misstep/spec/variables.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/reader.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/spec/expand.hpp"
#include "misstep/spec/symbolic.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Location kHere{"m.dot", 7};

Variables declared() { return parse_variables("on: bool = true; n: -5..9 = 3; m: 0..6", kHere); }

Value value_of(const std::string& text) {
  const Variables variables = declared();
  return parse_update("n = " + text, variables, kHere).at(0).value.evaluate(variables.initial);
}

TEST(Expression, MeansWhatItDoesInC) {
  EXPECT_EQ(value_of("1 + n * 2 - 4 - 1"), 2);
  EXPECT_EQ(value_of("-7 / 2 * 10 + -7 % n"), -31);
  EXPECT_EQ(value_of("on || n < 0 && !on ? m : 1"), 0);
  EXPECT_EQ(value_of("n > 4 ? 1 : n >= 3 == on ? 2 : 3"), 2);
  EXPECT_EQ(value_of("m != 0 && 6 / m > 1 ? 1 : 2"), 2);
  EXPECT_EQ(value_of("6 / m"), kUndefined);
}

TEST(Update, RunsInOrderAndStaysInRange) {
  const Variables variables = declared();
  Values values = variables.initial;
  EXPECT_TRUE(apply(parse_update("n++; m += n, on = m == 3; n *= -1;", variables, kHere), variables,
                    std::span(values)));
  EXPECT_EQ(variables.spell(values), "on=false, n=-4, m=4");
  EXPECT_FALSE(apply(parse_update("m = 7; m = 0", variables, kHere), variables, std::span(values)));
}

TEST(Expression, ListsItsAtoms) {
  std::vector<std::string> texts;
  for (const Expression& atom :
       parse_guard(" !(on && (n + 1) < 4) || true || m==2 && on", declared(), kHere).atoms()) {
    texts.push_back(atom.text);
  }
  EXPECT_THAT(texts, ElementsAre("on", "(n + 1) < 4", "m==2"));
}

TEST(Expression, SaysWhereAndWhatIsWrong) {
  const auto guard = [](const std::string& text) {
    return error_of([&] { (void)parse_guard(text, declared(), kHere); });
  };
  const auto update = [](const char* text) {
    return error_of([&] { (void)parse_update(text, declared(), kHere); });
  };
  const auto vars = [](const char* text) { return error_of([&] { (void)parse_variables(text, kHere); }); };
  EXPECT_EQ(guard("on &&\n n + 1"),
            R"(m.dot:8: type error: "&&" needs true or false, but "n + 1" is a number)");
  EXPECT_EQ(guard("n"), R"(m.dot:7: type error: a guard needs true or false, but "n" is a number)");
  EXPECT_EQ(guard("busy"), R"(m.dot:7: "busy" is not declared; the variables are on, n, m)");
  EXPECT_EQ(guard("n = 1"), R"(m.dot:7: a guard cannot assign; write "==" to compare)");
  EXPECT_THAT(guard("n * 4000000000000000000 > 0"), HasSubstr("the largest number allowed"));
  EXPECT_THAT(guard(std::string(100'000, '(')), HasSubstr("nested more than 200 deep"));
  EXPECT_EQ(update("on = 1"), R"(m.dot:7: type error: "on" needs true or false, but "1" is a number)");
  EXPECT_EQ(update("n == 1"), R"(m.dot:7: expected "=", found "==")");
  EXPECT_EQ(vars("n: 0..9 = 10"), R"(m.dot:7: "n" starts at 10, outside its range 0..9)");
  EXPECT_EQ(vars("a: bool; a: bool"), R"(m.dot:7: "a" is declared twice)");
  EXPECT_EQ(vars("n: int"), R"(m.dot:7: expected a type: bool, or a range such as 0..9, found "int")");
}

std::string random_expression(bool boolean, int depth, Random& random) {
  const auto pick = [&](std::initializer_list<const char*> words) {
    return std::string(words.begin()[random.below(words.size())]);
  };
  const auto part = [&](bool kind) { return "(" + random_expression(kind, depth - 1, random) + ")"; };
  if (depth == 0) return boolean ? pick({"on", "on", "false"}) : pick({"n", "m", "n", "3", "-2", "0"});
  std::vector<std::string> parts;
  switch (random.below(boolean ? 6 : 4)) {
    case 0:
      parts = {part(true), "?", part(boolean), ":", part(boolean)};
      break;
    case 1:
      parts = {boolean ? "!" : "-", part(boolean)};
      break;
    case 2:
    case 3:
      parts = {part(boolean), boolean ? pick({"&&", "||", "=="}) : pick({"+", "-", "*", "/", "%"}),
               part(boolean)};
      break;
    default:
      parts = {part(false), pick({"<", "<=", ">", ">=", "==", "!="}), part(false)};
  }
  return join(parts, " ");
}

TEST(SymbolicUpdate, ComputesWhatEvaluationDoes) {
  const Variables variables = declared();
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const std::string text = (seed % 2 == 0 ? "on = " : "n = ") + random_expression(seed % 2 == 0, 3, random);
    SCOPED_TRACE(text);
    const Expression expression = parse_update(text, variables, kHere).at(0).value;
    sat::Solver solver{Budget()};
    sat::Circuit circuit(solver);
    SymbolicValues unknowns;
    for (const ValueType& type : variables.types) unknowns.push_back(circuit.unknown(type.low, type.high));
    const SymbolicValue result = SymbolicUpdate(circuit, variables, unknowns).evaluate(expression);
    for (int round = 0; round < 12; ++round) {
      const Values values = {random.below(2), Value{random.below(15)} - 5, random.below(7)};
      std::vector<sat::Literal> fixed;
      for (Id at = 0; at < variables.size(); ++at)
        fixed.push_back(circuit.equal(unknowns[at], sat::Circuit::constant(values[at])));
      ASSERT_EQ(solver.solve(fixed), sat::Answer::kSatisfiable);
      ASSERT_EQ(solver.value(result.defined) ? circuit.value(result.bits) : kUndefined,
                expression.evaluate(values));
    }
  }
}

TEST(Expand, LaysOutTheConfigurationsThatCanBeReached) {
  const Model model = read_dot(R"(digraph { vars="n: 0..2"; __start -> s;
    s -> s [label="up / ok" do="n++" push=X]
    s -> s [label="down / ok" do="n--" pop=X]
    s -> t [label="go / ok" guard="n > 5"] })",
                               "m.dot");
  const Expansion plain = expand(model, Budget());
  EXPECT_THAT(plain.model.states.all(), ElementsAre("s [n=0]", "s [n=1] <X>", "s [n=2] <X X>"));
  EXPECT_THAT(plain.edges, ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(to_mealy(plain_model(plain.model)).after(Word{0, 0, 1}), 1U);
  EXPECT_THAT(error_of([&] { (void)expand(model, Budget(), 2); }), HasSubstr("more than 2 states"));
  const Model endless = read_dot("digraph { __start -> s; s -> s [label=a push=X] }", "m.dot");
  EXPECT_THAT(error_of([&] { (void)expand(endless, Budget()); }), HasSubstr("the stack grows past 100"));
}

}  // namespace
}  // namespace misstep
