#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/scanner.hpp"
#include "misstep/spec/expression.hpp"

namespace misstep {

/// Builds an expression from its terms, operands first, and works out the type and range of each.
/// Mistakes are reported at the scanner's place. Offsets are into the scanner's text.
class ExpressionBuilder {
 public:
  ExpressionBuilder(const Scanner& scanner, std::string_view text) : scanner_(scanner), text_(text) {}

  /// Adds a constant or a variable that stands from `begin` to the scanner's place.
  void add_leaf(Expression::Op op, Value operand, const ValueType& type, std::size_t begin);
  /// Applies `op`, written `symbol`, to the last subexpressions. The result stands from `begin` to `end`.
  void add_operator(Expression::Op op, std::string_view symbol, std::size_t begin, std::size_t end);
  /// Fails unless the last subexpression is of the kind that `user` needs.
  void require(bool boolean, std::string_view user) const { require(terms_.back(), boolean, user); }

  [[nodiscard]] Expression finish();

 private:
  using Term = Expression::Term;

  [[nodiscard]] std::string quote(const Term& term) const;
  void require(const Term& term, bool boolean, std::string_view user) const;
  [[nodiscard]] ValueType type_of(const Term& term, std::string_view symbol,
                                  std::span<const Term> operands) const;

  const Scanner& scanner_;
  std::string_view text_;
  std::vector<Term> terms_;
};

}  // namespace misstep
