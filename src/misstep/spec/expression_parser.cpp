#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"
#include "misstep/spec/expression_builder.hpp"

namespace misstep {
namespace {

using Op = Expression::Op;

struct Infix {
  std::string_view symbol;
  Op op;
  int binding;
};

// A symbol stands before those that are its prefixes.
constexpr std::array<Infix, 13> kInfixes = {{{"||", Op::kOr, 1},
                                             {"&&", Op::kAnd, 2},
                                             {"==", Op::kEqual, 3},
                                             {"!=", Op::kUnequal, 3},
                                             {"<=", Op::kLessEqual, 4},
                                             {">=", Op::kGreaterEqual, 4},
                                             {"<", Op::kLess, 4},
                                             {">", Op::kGreater, 4},
                                             {"+", Op::kPlus, 5},
                                             {"-", Op::kMinus, 5},
                                             {"*", Op::kTimes, 6},
                                             {"/", Op::kDivide, 6},
                                             {"%", Op::kRemainder, 6}}};

constexpr Scanner::Comments kComments{.line = "//", .open = "/*", .close = "*/"};

Value read_number(Scanner& scanner, std::string_view what) {
  const bool negative = scanner.eat("-");
  if (!is_digit(scanner.peek())) scanner.fail_expected(what);
  const std::string_view digits = scanner.word();
  const Value number = parse_integer(digits).value_or(kMaxValue + 1);
  if (number > kMaxValue) {
    scanner.fail(fmt::format("{} is not a whole number from 0 to {}", excerpt(digits), kMaxValue));
  }
  return negative ? -number : number;
}

bool is_truth_value(std::string_view word) { return lower(word) == "true" || lower(word) == "false"; }

// Items stand apart by semicolons or commas.
template <class ReadItem>
void read_list(Scanner& scanner, ReadItem read_item) {
  while (!scanner.done()) {
    if (scanner.eat(";")) continue;
    read_item();
    if (!scanner.done() && !scanner.eat(";") && !scanner.eat(",")) scanner.fail_expected("\";\"");
  }
}

class Parser {
 public:
  Parser(std::string_view text, const Variables& variables, const Location& where)
      : scanner_(text, where, kComments), builder_(scanner_, text), variables_(variables) {}

  Expression guard() {
    choice();
    if (scanner_.sees("=")) scanner_.fail("a guard cannot assign; write \"==\" to compare");
    if (!scanner_.done()) scanner_.fail_expected("an operator or the end of the guard");
    builder_.require(true, "a guard");
    return builder_.finish();
  }

  Update update() {
    Update statements;
    read_list(scanner_, [&] { statements.push_back(statement()); });
    return statements;
  }

 private:
  std::size_t next_offset() {
    scanner_.skip();
    return scanner_.offset();
  }

  Id variable_named(std::string_view name) {
    if (name.empty()) scanner_.fail_expected("a variable");
    const Id variable = variables_.names.find(name);
    if (variable != kNone) return variable;
    scanner_.fail(fmt::format("{} is not declared; {}", excerpt(name),
                              variables_.size() == 0
                                  ? "declare variables in the graph, as in vars=\"busy: bool; n: 0..9\""
                                  : "the variables are " + list_some(variables_.names.all())));
  }

  Assignment statement() {
    const std::size_t begin = next_offset();
    const Id variable = variable_named(scanner_.word());
    const ValueType& type = variables_.types[variable];
    if (!scanner_.sees("==") && scanner_.eat("=")) {
      choice();
    } else {
      builder_.add_leaf(Op::kVariable, variable, type, begin);
      compound_assignment(begin);
    }
    builder_.require(type.boolean, excerpt(variables_.names[variable]));
    return {variable, builder_.finish()};
  }

  // What follows the variable in `n += 2` or `n++`.
  void compound_assignment(std::size_t begin) {
    for (const Infix& infix : kInfixes) {
      if (infix.op > Op::kMinus) continue;
      const std::string symbol(infix.symbol);
      const std::size_t at = next_offset();
      if (scanner_.eat(symbol + "=")) {
        choice();
      } else if (infix.op >= Op::kPlus && scanner_.eat(symbol + symbol)) {
        builder_.add_leaf(Op::kConstant, 1, {false, 1, 1}, at);
        end_ = scanner_.offset();
      } else {
        continue;
      }
      return builder_.add_operator(infix.op, symbol, begin, end_);
    }
    scanner_.fail_expected("\"=\"");
  }

  void choice() {
    const Scanner::Nested nested(scanner_);
    const std::size_t begin = next_offset();
    binary(1);
    if (!scanner_.eat("?")) return;
    choice();
    scanner_.expect(":");
    choice();
    builder_.add_operator(Op::kChoose, "?", begin, end_);
  }

  // Precedence climbing: reads operators that bind at least as tightly as `binding`.
  void binary(int binding) {
    const std::size_t begin = next_offset();
    unary();
    while (true) {
      const auto* const infix = std::find_if(
          kInfixes.begin(), kInfixes.end(), [this](const Infix& each) { return scanner_.sees(each.symbol); });
      if (infix == kInfixes.end() || infix->binding < binding) return;
      scanner_.expect(infix->symbol);
      binary(infix->binding + 1);
      builder_.add_operator(infix->op, infix->symbol, begin, end_);
    }
  }

  void unary() {
    const std::size_t begin = next_offset();
    const bool negation = scanner_.eat("!");
    if (!negation && !scanner_.eat("-")) return primary(begin);
    const Scanner::Nested nested(scanner_);
    unary();
    builder_.add_operator(negation ? Op::kNot : Op::kNegate, negation ? "!" : "-", begin, end_);
  }

  void primary(std::size_t begin) {
    if (scanner_.eat("(")) {
      choice();
      scanner_.expect(")");
    } else if (is_digit(scanner_.peek()) || !is_word(scanner_.peek())) {
      const Value number = read_number(scanner_, "a variable, a number, true or false");
      builder_.add_leaf(Op::kConstant, number, {false, number, number}, begin);
    } else if (const std::string_view word = scanner_.word(); is_truth_value(word)) {
      builder_.add_leaf(Op::kConstant, Value{lower(word) == "true"}, {}, begin);
    } else {
      const Id variable = variable_named(word);
      builder_.add_leaf(Op::kVariable, variable, variables_.types[variable], begin);
    }
    end_ = scanner_.offset();
  }

  Scanner scanner_;
  ExpressionBuilder builder_;
  const Variables& variables_;
  std::size_t end_ = 0;  // of the last operand
};

ValueType read_type(Scanner& scanner) {
  if (scanner.eat_word("bool")) return {};
  const Value low = read_number(scanner, "a type: bool, or a range such as 0..9");
  scanner.expect("..");
  const Value high = read_number(scanner, "the end of the range");
  if (low > high) scanner.fail(fmt::format("the range {}..{} is empty", low, high));
  return {false, low, high};
}

Value read_initial(Scanner& scanner, const std::string& name, const ValueType& type) {
  if (!scanner.eat("=")) return type.contains(0) ? 0 : type.low;
  if (type.boolean) {
    const std::string_view word = scanner.word();
    if (is_truth_value(word)) return Value{lower(word) == "true"};
    scanner.fail(fmt::format("type error: {} needs true or false, not {}", name, excerpt(word)));
  }
  const Value value = read_number(scanner, "a number for " + name);
  if (type.contains(value)) return value;
  scanner.fail(fmt::format("{} starts at {}, outside its range {}..{}", name, value, type.low, type.high));
}

void read_declaration(Scanner& scanner, Variables& variables) {
  if (is_digit(scanner.peek()) || !is_word(scanner.peek())) scanner.fail_expected("the name of a variable");
  const std::string_view name = scanner.word();
  if (is_truth_value(name)) scanner.fail(fmt::format("{} cannot name a variable", excerpt(name)));
  if (variables.names.find(name) != kNone) scanner.fail(fmt::format("{} is declared twice", excerpt(name)));
  variables.names.add(name);
  if (!scanner.eat(":")) scanner.fail_expected("\":\" and a type, as in \"n: 0..9\"");
  variables.types.push_back(read_type(scanner));
  variables.initial.push_back(read_initial(scanner, excerpt(name), variables.types.back()));
}

}  // namespace

Variables parse_variables(std::string_view text, const Location& where) {
  Scanner scanner(text, where, kComments);
  Variables variables;
  read_list(scanner, [&] { read_declaration(scanner, variables); });
  return variables;
}

Expression parse_guard(std::string_view text, const Variables& variables, const Location& where) {
  return Parser(text, variables, where).guard();
}

Update parse_update(std::string_view text, const Variables& variables, const Location& where) {
  return Parser(text, variables, where).update();
}

}  // namespace misstep
