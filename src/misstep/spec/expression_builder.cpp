#include "misstep/spec/expression_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Op = Expression::Op;
using Wide = __int128_t;

// The least and the greatest result of an arithmetic operator.
std::pair<Wide, Wide> range_of(Op op, const ValueType& left, const ValueType& right) {
  const auto magnitude = [](const ValueType& type) { return Wide{std::max(-type.low, type.high)}; };
  switch (op) {
    case Op::kNegate:
      return {-left.high, -left.low};
    case Op::kPlus:
      return {left.low + right.low, left.high + right.high};
    case Op::kMinus:
      return {left.low - right.high, left.high - right.low};
    case Op::kTimes:
      return std::minmax({Wide{left.low} * right.low, Wide{left.low} * right.high,
                          Wide{left.high} * right.low, Wide{left.high} * right.high});
    case Op::kDivide:
      return {left.low < 0 || right.low < 0 ? -magnitude(left) : 0, magnitude(left)};
    default:
      const Wide most = std::min(magnitude(left), magnitude(right));
      return {left.low < 0 ? -most : 0, most};
  }
}

const char* kind_name(bool boolean) { return boolean ? "true or false" : "a number"; }

}  // namespace

std::string ExpressionBuilder::quote(const Term& term) const {
  return excerpt(text_.substr(term.begin, term.end - term.begin));
}

void ExpressionBuilder::require(const Term& term, bool boolean, std::string_view user) const {
  if (term.type.boolean == boolean) return;
  scanner_.fail(fmt::format("type error: {} needs {}, but {} is {}", user, kind_name(boolean), quote(term),
                            kind_name(!boolean)));
}

ValueType ExpressionBuilder::type_of(const Term& term, std::string_view symbol,
                                     std::span<const Term> operands) const {
  const std::string user = excerpt(symbol);
  const ValueType& last = operands.back().type;
  if (term.op == Op::kChoose) {
    const ValueType& first = operands[1].type;
    require(operands[0], true, user);
    require(operands[2], first.boolean, "the other side of \":\"");
    return {last.boolean, std::min(first.low, last.low), std::max(first.high, last.high)};
  }
  const bool logic = term.op == Op::kNot || term.op == Op::kAnd || term.op == Op::kOr;
  const bool equality = term.op == Op::kEqual || term.op == Op::kUnequal;
  for (const Term& operand : operands) require(operand, equality ? operands[0].type.boolean : logic, user);
  if (logic || term.op >= Op::kLess) return {};
  const auto [low, high] = range_of(term.op, operands[0].type, last);
  if (std::max(-low, high) > kMaxValue) {
    scanner_.fail(fmt::format("{} can pass {}, the largest number allowed", quote(term), kMaxValue));
  }
  return {false, static_cast<Value>(low), static_cast<Value>(high)};
}

void ExpressionBuilder::add_leaf(Op op, Value operand, const ValueType& type, std::size_t begin) {
  terms_.push_back({op, operand, type, 1, static_cast<Id>(begin), static_cast<Id>(scanner_.offset())});
}

void ExpressionBuilder::add_operator(Op op, std::string_view symbol, std::size_t begin, std::size_t end) {
  Term term{.op = op, .begin = static_cast<Id>(begin), .end = static_cast<Id>(end)};
  const auto arity = static_cast<std::size_t>(Expression::arity(op));
  std::array<Term, 3> operands;
  for (std::size_t left = arity; left > 0; --left) {
    operands[left - 1] = terms_[terms_.size() - term.terms];
    term.terms += operands[left - 1].terms;
  }
  term.type = type_of(term, symbol, std::span(operands).first(arity));
  terms_.push_back(term);
}

Expression ExpressionBuilder::finish() {
  const Id begin = terms_.back().begin;
  const std::string text(text_.substr(begin, terms_.back().end - begin));
  for (Term& term : terms_) {
    term.begin -= begin;
    term.end -= begin;
  }
  return {text, std::exchange(terms_, {})};
}

}  // namespace misstep
