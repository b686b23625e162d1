#include "misstep/spec/expression.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Op = Expression::Op;

Value combine(Op op, Value left, Value right) {
  if ((op == Op::kAnd && left == 0) || (op == Op::kOr && left == 1)) return left;
  if (left == kUndefined || right == kUndefined) return kUndefined;
  switch (op) {
    case Op::kTimes:
      return left * right;
    case Op::kDivide:
      return right == 0 ? kUndefined : left / right;
    case Op::kRemainder:
      return right == 0 ? kUndefined : left % right;
    case Op::kPlus:
      return left + right;
    case Op::kMinus:
      return left - right;
    case Op::kLess:
      return Value{left < right};
    case Op::kLessEqual:
      return Value{left <= right};
    case Op::kGreater:
      return Value{left > right};
    case Op::kGreaterEqual:
      return Value{left >= right};
    case Op::kEqual:
      return Value{left == right};
    case Op::kUnequal:
      return Value{left != right};
    default:
      return right;
  }
}

// The result of `term`, whose operands start at `operands`.
Value result_of(const Expression::Term& term, const Value* operands, std::span<const Value> values) {
  if (term.op == Op::kConstant) return term.operand;
  if (term.op == Op::kVariable) return values[static_cast<std::size_t>(term.operand)];
  if (operands[0] == kUndefined) return kUndefined;
  if (term.op == Op::kNot) return 1 - operands[0];
  if (term.op == Op::kNegate) return -operands[0];
  if (term.op == Op::kChoose) return operands[operands[0] == 1 ? 1 : 2];
  return combine(term.op, operands[0], operands[1]);
}

Expression part_of(const Expression& whole, std::size_t last) {
  const Expression::Term& root = whole.terms[last];
  const auto terms = std::span(whole.terms).subspan(last + 1 - root.terms, root.terms);
  Expression part{whole.text.substr(root.begin, root.end - root.begin), {terms.begin(), terms.end()}};
  for (Expression::Term& term : part.terms) {
    term.begin -= root.begin;
    term.end -= root.begin;
  }
  return part;
}

}  // namespace

std::string Variables::spell(Id variable, Value value) const {
  if (types[variable].boolean) return value == 1 ? "true" : "false";
  return std::to_string(value);
}

std::string Variables::spell(std::span<const Value> values) const {
  std::vector<std::string> parts;
  parts.reserve(size());
  for (Id at = 0; at < size(); ++at) parts.push_back(names[at] + "=" + spell(at, values[at]));
  return join(parts, ", ");
}

Value Expression::evaluate(std::span<const Value> values) const {
  thread_local Values scratch;
  if (scratch.size() < terms.size()) scratch.resize(terms.size());
  Value* top = scratch.data();
  for (const Term& term : terms) {
    top -= arity(term.op);
    *top = result_of(term, top, values);
    ++top;
  }
  return scratch[0];
}

std::vector<Expression> Expression::atoms() const {
  std::vector<std::size_t> roots;
  for (std::size_t end = terms.size(); end > 0;) {
    const Term& term = terms[end - 1];
    const bool logic = term.op == Op::kNot || term.op == Op::kAnd || term.op == Op::kOr;
    if (!logic && term.op != Op::kConstant) roots.push_back(end - 1);
    end -= logic ? 1 : term.terms;
  }
  std::reverse(roots.begin(), roots.end());
  std::vector<Expression> found;
  Names seen;
  for (const std::size_t root : roots) {
    Expression atom = part_of(*this, root);
    if (seen.add(replace_all(atom.text, " ", "")) == found.size()) found.push_back(std::move(atom));
  }
  return found;
}

bool apply(const Update& update, const Variables& variables, std::span<Value> values) {
  for (const Assignment& assignment : update) {
    const Value value = assignment.value.evaluate(values);
    if (!variables.types[assignment.variable].contains(value)) return false;
    values[assignment.variable] = value;
  }
  return true;
}

}  // namespace misstep
