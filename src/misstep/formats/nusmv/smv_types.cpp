#include "misstep/formats/nusmv/smv_types.hpp"

#include <unordered_map>

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;
using Leaves = std::unordered_map<std::string, Expr>;

bool is_boolean_variable(const Statement& statement) {
  return statement.kind == Kind::kVariable && statement.value->text == "boolean";
}

/// Without TRUE and FALSE, 0 and 1 are truth values if they stand where one must, or if nothing is a number.
class Dialect {
 public:
  Dialect(const Module& module, const Leaves& leaves) {
    for (const Statement& statement : module.statements) {
      const auto target = statement.assigns() ? leaves.find(statement.name) : leaves.end();
      const bool logical =
          statement.states() || (target != leaves.end() && target->second->type == Type::kBoolean);
      in_type_ = statement.kind == Kind::kVariable;
      visit(statement.value, logical);
    }
  }

  [[nodiscard]] bool digits() const { return !words_ && (logical_digit_ || (digit_ && !numbers_)); }

 private:
  void visit(const Expr& expr, bool logical) {
    if (expr->op == Op::kConstant) {
      const bool number = expr->text != "TRUE" && expr->text != "FALSE";
      words_ |= !number;
      numbers_ |= number && (in_type_ || !truth(expr));
      digit_ |= number;
      logical_digit_ |= number && logical;
    }
    const bool passes_value = expr->op == Op::kCase || expr->op == Op::kChoose || expr->op == Op::kNext ||
                              expr->op == Op::kSet || expr->op == Op::kUnion;
    const bool connective = level(expr->op) <= level(Op::kTemporal) || expr->op == Op::kNot;
    for (std::size_t index = 0; index < expr->parts.size(); ++index) {
      visit(expr->parts[index], is_guard(*expr, index) || (passes_value ? logical : connective));
    }
  }

  bool in_type_ = false;
  bool words_ = false;
  bool numbers_ = false;
  bool digit_ = false;
  bool logical_digit_ = false;
};

Leaves declared_leaves(const Module& module) {
  Leaves leaves;
  for (const Statement& statement : module.statements) {
    if (statement.kind == Kind::kVariable) {
      leaves[statement.name] =
          leaf(Op::kName, statement.name, is_boolean_variable(statement) ? Type::kBoolean : Type::kScalar);
    }
    if (statement.kind == Kind::kConstant ||
        (statement.kind == Kind::kVariable && statement.value->op == Op::kSet)) {
      each_leaf(statement.value, [&leaves](const Node& value, bool /*in_next*/) {
        leaves.emplace(value.text, leaf(Op::kConstant, value.text, value.type));
      });
    }
  }
  return leaves;
}

/// Tools of the 0/1 dialect give 1 when no guard holds. The others refuse such a `case`, so there the last
/// guard holds whenever it is reached.
void close_case(std::vector<Expr>& arms, bool digits) {
  const Expr always = leaf(Op::kConstant, digits ? "1" : "TRUE", Type::kBoolean);
  Expr& last_guard = arms[arms.size() - 2];
  if (truth(last_guard) == true) return;
  if (digits && arms.back()->type == Type::kBoolean) {
    arms.insert(arms.end(), 2, always);
  } else {
    last_guard = always;
  }
}

Expr typed(const Expr& expr, const Leaves& leaves, bool digits) {
  if (expr->parts.empty()) {
    const auto known = leaves.find(expr->text);
    return known == leaves.end() ? expr : known->second;
  }
  std::vector<Expr> parts;
  parts.reserve(expr->parts.size());
  for (const Expr& part : expr->parts) parts.push_back(typed(part, leaves, digits));
  if (expr->op == Op::kCase) close_case(parts, digits);
  return apply(expr->op, expr->text, std::move(parts));
}

}  // namespace

void resolve_types(Module& module, std::span<const std::size_t> order) {
  Leaves leaves = declared_leaves(module);
  module.digits = Dialect(module, leaves).digits();
  if (module.digits) {
    for (const char* const digit : {"0", "1"}) leaves[digit] = leaf(Op::kConstant, digit, Type::kBoolean);
  }
  for (const std::size_t index : order) {
    Statement& statement = module.statements[index];
    if (statement.kind != Kind::kDefine) continue;
    statement.value = typed(statement.value, leaves, module.digits);
    leaves[statement.name] = leaf(Op::kName, statement.name, statement.value->type);
  }
  for (Statement& statement : module.statements) {
    if (statement.kind != Kind::kDefine) statement.value = typed(statement.value, leaves, module.digits);
  }
}

}  // namespace misstep::smv
