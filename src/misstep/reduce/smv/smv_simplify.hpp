#pragma once

#include <string_view>
#include <unordered_map>

#include "misstep/formats/nusmv/smv.hpp"

namespace misstep::smv {

/// What to put in place of each name. The keys point into a model that outlives the map.
using Images = std::unordered_map<std::string_view, Expr>;

/// Builds expressions with no constant operand, double negation, repeated or opposite operands, or dead
/// `case` arm. The rules are local: they never move an operand or change one operator into another of two
/// operands, as the tool under test may be wrong about just that operator. Temporal operators stay, even over
/// a constant.
class Simplifier {
 public:
  /// `digits` is the dialect of new constants.
  explicit Simplifier(bool digits) : digits_(digits) {}

  [[nodiscard]] Expr constant(bool value) const;
  [[nodiscard]] Expr negate(const Expr& expr) const;
  /// The operator of `node` over `parts`, which are taken to be simple already.
  [[nodiscard]] Expr rebuild(const Node& node, std::vector<Expr> parts) const;
  /// An equivalent of `expr` to which no rule applies. Linear expected time for each level of nested `&` or
  /// `|`.
  [[nodiscard]] Expr simplify(const Expr& expr) const;
  /// Replaces names, and simplifies all above them. What holds none of them is shared, and left as it is.
  [[nodiscard]] Expr substitute(const Expr& expr, const Images& images) const;

 private:
  [[nodiscard]] Expr junction(bool conjunction, const std::vector<Expr>& parts) const;
  [[nodiscard]] Expr implication(const Expr& premise, const Expr& conclusion) const;
  [[nodiscard]] Expr equivalence(const Node& node, const Expr& left, const Expr& right) const;
  [[nodiscard]] Expr selection(const Node& node, std::vector<Expr> parts) const;
  [[nodiscard]] Expr binary_choice(const Expr& guard, const Expr& then, const Expr& otherwise) const;
  [[nodiscard]] Expr membership(const Expr& element, const Expr& set) const;
  [[nodiscard]] Expr arithmetic(const Node& node, const std::vector<Expr>& parts) const;
  [[nodiscard]] Expr fold(const Node& node, const std::vector<Expr>& parts) const;

  bool digits_;
};

}  // namespace misstep::smv
