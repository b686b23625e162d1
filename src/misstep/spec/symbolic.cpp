#include "misstep/spec/symbolic.hpp"

namespace misstep {
namespace {

using Op = Expression::Op;
using sat::Bits;
using sat::Circuit;
using sat::Literal;

Bits truth(Literal literal) { return {literal, sat::kFalse}; }

Bits combine(Circuit& circuit, Op op, const Bits& left, const Bits& right) {
  switch (op) {
    case Op::kTimes:
      return circuit.times(left, right);
    case Op::kDivide:
      return circuit.divide(left, right).quotient;
    case Op::kRemainder:
      return circuit.divide(left, right).remainder;
    case Op::kPlus:
      return circuit.plus(left, right);
    case Op::kMinus:
      return circuit.minus(left, right);
    case Op::kLess:
      return truth(circuit.less(left, right));
    case Op::kLessEqual:
      return truth(-circuit.less(right, left));
    case Op::kGreater:
      return truth(circuit.less(right, left));
    case Op::kGreaterEqual:
      return truth(-circuit.less(left, right));
    case Op::kEqual:
      return truth(circuit.equal(left, right));
    case Op::kUnequal:
      return truth(-circuit.equal(left, right));
    case Op::kAnd:
      return truth(circuit.both(left[0], right[0]));
    default:
      return truth(circuit.either(left[0], right[0]));
  }
}

SymbolicValue operate(Circuit& circuit, Op op, std::span<const SymbolicValue> operands) {
  const auto& [left, left_defined] = operands[0];
  if (op == Op::kNot) return {truth(-left[0]), left_defined};
  if (op == Op::kNegate) return {circuit.minus(Circuit::constant(0), left), left_defined};
  const auto& [right, right_defined] = operands[1];
  if (op == Op::kChoose) {
    return {circuit.choose(left[0], right, operands[2].bits),
            circuit.both(left_defined, circuit.choose(left[0], right_defined, operands[2].defined))};
  }
  Literal rest = right_defined;
  if (op == Op::kAnd || op == Op::kOr) rest = circuit.either(op == Op::kOr ? left[0] : -left[0], rest);
  if (op == Op::kDivide || op == Op::kRemainder) rest = circuit.both(rest, circuit.any(right));
  return {combine(circuit, op, left, right), circuit.both(left_defined, rest)};
}

}  // namespace

const Bits& SymbolicUpdate::value_of(Id variable) const {
  const auto found = assigned_.find(variable);
  return found == assigned_.end() ? before_[variable] : found->second;
}

SymbolicValue SymbolicUpdate::evaluate(const Expression& expression) {
  std::vector<SymbolicValue> stack;
  for (const Expression::Term& term : expression.terms) {
    const auto arity = static_cast<std::size_t>(Expression::arity(term.op));
    SymbolicValue value = term.op == Op::kConstant ? SymbolicValue{Circuit::constant(term.operand)}
                          : term.op == Op::kVariable
                              ? SymbolicValue{value_of(static_cast<Id>(term.operand))}
                              : operate(circuit_, term.op, std::span(stack).last(arity));
    value.bits = Circuit::narrowed(value.bits, term.type.low, term.type.high);
    stack.resize(stack.size() - arity);
    stack.push_back(std::move(value));
  }
  return stack[0];
}

void SymbolicUpdate::require(const Expression* guard) {
  if (guard == nullptr) return;
  const SymbolicValue value = evaluate(*guard);
  possible_ = circuit_.both(possible_, circuit_.both(value.defined, value.bits[0]));
}

void SymbolicUpdate::assign(Id variable, const SymbolicValue& value) {
  const ValueType& type = variables_.types[variable];
  const Literal in_range = type.boolean ? sat::kTrue : circuit_.within(value.bits, type.low, type.high);
  possible_ = circuit_.both(possible_, circuit_.both(value.defined, in_range));
  assigned_[variable] = Circuit::narrowed(value.bits, type.low, type.high);
}

void SymbolicUpdate::run(const Stepper& stepper, Id edge) {
  require(stepper.guard(edge));
  for (const Assignment& each : stepper.update(edge)) assign(each.variable, evaluate(each.value));
}

void SymbolicUpdate::apply_if(Literal taken, SymbolicValues& values) {
  for (const auto& [variable, bits] : assigned_)
    values[variable] = circuit_.choose(taken, bits, values[variable]);
}

SymbolicValues initial_symbolic_values(const Variables& variables) {
  SymbolicValues values;
  values.reserve(variables.size());
  for (const Value value : variables.initial) values.push_back(Circuit::constant(value));
  return values;
}

void SymbolicStack::step(Circuit& circuit, Literal pops, const Bits& pushed) {
  if (pops != sat::kFalse && !cells_.empty()) {
    const Bits back_in = forgotten_ == sat::kFalse
                             ? cell(kNone)
                             : circuit.choose(forgotten_, circuit.unknown(0, symbols_), cell(kNone));
    for (std::size_t at = cells_.size(); at-- > 0;) {
      cells_[at] = circuit.choose(pops, at == 0 ? back_in : cells_[at - 1], cells_[at]);
    }
  }
  const Literal pushes = circuit.any(pushed);
  if (pushes == sat::kFalse) return;
  if (cells_.size() < depth_) {
    cells_.insert(cells_.begin(), cell(kNone));
  } else {
    forgotten_ = circuit.either(forgotten_, circuit.both(pushes, circuit.any(cells_[0])));
  }
  for (std::size_t at = 0; at < cells_.size(); ++at) {
    cells_[at] = circuit.choose(pushes, at + 1 == cells_.size() ? pushed : cells_[at + 1], cells_[at]);
  }
}

}  // namespace misstep
