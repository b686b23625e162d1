#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/base/names.hpp"

// The language of `vars`, `guard` and `do`, which docs/variables.md describes. The parsers check types, and
// throw `InputError`; `where` is the place at which their text begins.

namespace misstep {

/// A whole number, or 0 and 1 for false and true.
using Value = std::int64_t;
/// By variable.
using Values = std::vector<Value>;

/// No number in an expression may be further from 0, so evaluation cannot overflow.
inline constexpr Value kMaxValue = (Value{1} << 62) - 1;
/// The result of dividing by zero, and of all that needs such a result.
inline constexpr Value kUndefined = std::numeric_limits<Value>::min();

/// What a variable or an expression can hold.
struct ValueType {
  bool boolean = true;
  Value low = 0;
  Value high = 1;

  [[nodiscard]] bool contains(Value value) const { return low <= value && value <= high; }
};

/// The declarations of a model.
struct Variables {
  Names names;
  std::vector<ValueType> types;
  Values initial;

  [[nodiscard]] Id size() const { return names.size(); }
  /// "true" or "7"
  [[nodiscard]] std::string spell(Id variable, Value value) const;
  /// "busy=true, n=7"
  [[nodiscard]] std::string spell(std::span<const Value> values) const;
};

/// A typed expression, with operands before their operator.
struct Expression {
  enum class Op : std::uint8_t {
    kConstant,
    kVariable,
    kNot,
    kNegate,
    kTimes,
    kDivide,
    kRemainder,
    kPlus,
    kMinus,
    kLess,
    kLessEqual,
    kGreater,
    kGreaterEqual,
    kEqual,
    kUnequal,
    kAnd,
    kOr,
    kChoose,  ///< `a ? b : c`
  };

  struct Term {
    Op op = Op::kConstant;
    Value operand = 0;  ///< the constant, or the variable's number
    ValueType type;     ///< of the subexpression that ends here
    Id terms = 1;       ///< in that subexpression
    Id begin = 0;       ///< and its bytes in `text`
    Id end = 0;
  };

  std::string text;
  std::vector<Term> terms;

  [[nodiscard]] static int arity(Op op) {
    return op <= Op::kVariable ? 0 : op <= Op::kNegate ? 1 : op == Op::kChoose ? 3 : 2;
  }
  [[nodiscard]] const ValueType& type() const { return terms.back().type; }

  /// As in C, `&&`, `||` and `?:` ignore an operand that they do not need.
  [[nodiscard]] Value evaluate(std::span<const Value> values) const;
  [[nodiscard]] bool holds(std::span<const Value> values) const { return evaluate(values) == 1; }

  /// The conditions that `!`, `&&` and `||` combine, from left to right, without constants and repetitions.
  [[nodiscard]] std::vector<Expression> atoms() const;
};

struct Assignment {
  Id variable = kNone;
  Expression value;
};

/// Statements that run in order.
using Update = std::vector<Assignment>;

/// Runs `update`. Returns false, leaving `values` half updated, if a variable would leave its range.
[[nodiscard]] bool apply(const Update& update, const Variables& variables, std::span<Value> values);

/// `busy: bool = false; n: 0..9 = 0`
[[nodiscard]] Variables parse_variables(std::string_view text, const Location& where);
/// `!busy && n < 9`
[[nodiscard]] Expression parse_guard(std::string_view text, const Variables& variables,
                                     const Location& where);
/// `busy = true; n = n + 1`
[[nodiscard]] Update parse_update(std::string_view text, const Variables& variables, const Location& where);

}  // namespace misstep
