#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "misstep/sat/circuit.hpp"
#include "misstep/spec/variables.hpp"

// Variables and stacks as circuits: what `Expression::evaluate` and `Stepper` do, for unknown values.

namespace misstep {

/// By variable. A truth value is the number 0 or 1.
using SymbolicValues = std::vector<sat::Bits>;

struct SymbolicValue {
  sat::Bits bits;
  sat::Literal defined = sat::kTrue;  ///< false after a division by zero
};

/// What an edge would do to the variables.
class SymbolicUpdate {
 public:
  /// Starts with nothing assigned. The arguments must outlive this.
  SymbolicUpdate(sat::Circuit& circuit, const Variables& variables, const SymbolicValues& before)
      : circuit_(circuit), variables_(variables), before_(before) {}

  /// After the assignments so far.
  [[nodiscard]] const sat::Bits& value_of(Id variable) const;
  [[nodiscard]] SymbolicValue evaluate(const Expression& expression);

  /// Makes the edge possible only where `guard` holds. Null always does.
  void require(const Expression* guard);
  /// Assigns, and makes the edge possible only where `value` is in the variable's range.
  void assign(Id variable, const SymbolicValue& value);
  /// Does both for an edge as it is written.
  void run(const Stepper& stepper, Id edge);

  [[nodiscard]] sat::Literal possible() const { return possible_; }
  /// Puts what was assigned into `values`, where `taken` holds.
  void apply_if(sat::Literal taken, SymbolicValues& values);

 private:
  sat::Circuit& circuit_;
  const Variables& variables_;
  const SymbolicValues& before_;
  std::map<Id, sat::Bits> assigned_;
  sat::Literal possible_ = sat::kTrue;
};

[[nodiscard]] SymbolicValues initial_symbolic_values(const Variables& variables);

/// The top of a stack, as a row of cells that shift. A cell holds a symbol's number plus 1, or 0 for nothing.
/// What is pushed out of a full row is forgotten, and anything may come back in its place: so the circuit
/// allows every real run, and more if stacks get deeper than the row.
class SymbolicStack {
 public:
  SymbolicStack(Id symbols, std::size_t depth) : symbols_(symbols), depth_(depth) {}

  /// The content of a cell for `symbol`, which may be `kNone`.
  [[nodiscard]] static sat::Bits cell(Id symbol) {
    return sat::Circuit::constant(symbol == kNone ? 0 : symbol + 1);
  }

  [[nodiscard]] sat::Bits top() const { return cells_.empty() ? cell(kNone) : cells_.back(); }
  /// Pops where `pops` holds, and then pushes `pushed` unless it is nothing.
  void step(sat::Circuit& circuit, sat::Literal pops, const sat::Bits& pushed);

 private:
  Id symbols_;
  std::size_t depth_;
  std::vector<sat::Bits> cells_;          // the top last
  sat::Literal forgotten_ = sat::kFalse;  // something was pushed out
};

}  // namespace misstep
