#include <algorithm>

#include "misstep/reduce/smv/smv_passes.hpp"
#include "misstep/reduce/smv/smv_simplify.hpp"

// A replacement that does not apply is null.

namespace misstep::smv {
namespace {

enum class Replacement { kFalse, kTrue, kFront, kBack, kGuard, kDual, kSimplified, kCount };
constexpr auto kReplacements = static_cast<std::size_t>(Replacement::kCount);

bool is_like_its_parts(const Node& node) {
  switch (node.op) {
    case Op::kIndex:
    case Op::kField:
    case Op::kConcatenation:
    case Op::kBits:
    case Op::kCall:
    case Op::kList:
    case Op::kPsl:
    case Op::kInstance:
    case Op::kProcess:
      return false;
    default:
      return true;
  }
}

/// The first or last value that `node` is made from; of a long list, the first or last half.
Expr side(const Node& node, bool front, const Simplifier& simplifier) {
  const std::vector<Expr>& parts = node.parts;
  if (!is_like_its_parts(node) || (node.op == Op::kShift && !front)) return nullptr;
  if (node.op == Op::kAnd || node.op == Op::kOr || node.op == Op::kSet) {
    const auto middle = parts.begin() + std::max<std::ptrdiff_t>(std::ssize(parts) / 2, 1);
    std::vector<Expr> half(front ? parts.begin() : middle, front ? middle : parts.end());
    return half.empty() ? nullptr : simplifier.rebuild(node, std::move(half));
  }
  const Expr& part = front ? parts[is_guard(node, 0) ? 1 : 0] : parts.back();
  return node.type != Type::kBoolean || part->type == Type::kBoolean ? part : nullptr;
}

/// De Morgan's laws.
Expr dual(const Expr& expr, const Simplifier& simplifier) {
  const bool negated = expr->op == Op::kNot;
  const Node& inner = negated ? *expr->parts[0] : *expr;
  if ((inner.op != Op::kAnd && inner.op != Op::kOr) || inner.type != Type::kBoolean) return nullptr;
  std::vector<Expr> parts = inner.parts;
  for (Expr& part : parts) part = simplifier.negate(part);
  const Expr other = simplifier.rebuild({.op = inner.op == Op::kAnd ? Op::kOr : Op::kAnd}, std::move(parts));
  return negated ? other : simplifier.negate(other);
}

Expr replacement(const Expr& expr, Replacement kind, const Simplifier& simplifier) {
  const bool boolean = expr->type == Type::kBoolean;
  if (kind == Replacement::kFalse || kind == Replacement::kTrue) {
    return boolean && !truth(expr) ? simplifier.constant(kind == Replacement::kTrue) : nullptr;
  }
  if (expr->parts.empty()) return nullptr;
  if (kind == Replacement::kGuard) return boolean && is_guard(*expr, 0) ? expr->parts[0] : nullptr;
  if (kind == Replacement::kDual) return dual(expr, simplifier);
  if (kind == Replacement::kSimplified) return simplifier.simplify(expr);
  return side(*expr, kind == Replacement::kFront, simplifier);
}

/// `expr` with the node at `position` in preorder replaced.
Expr replace_at(const Expr& expr, std::size_t position, Replacement kind, const Simplifier& simplifier) {
  if (position-- == 0) return replacement(expr, kind, simplifier);
  std::size_t index = 0;
  for (; position >= expr->parts[index]->nodes; ++index) position -= expr->parts[index]->nodes;
  Expr part = replace_at(expr->parts[index], position, kind, simplifier);
  if (!part) return nullptr;
  std::vector<Expr> parts = expr->parts;
  parts[index] = std::move(part);
  return simplifier.rebuild(*expr, std::move(parts));
}

std::size_t positions_in(const Statement& statement) {
  return statement.kind == Statement::Kind::kVariable ? 0 : statement.value->nodes;
}

std::size_t count(const Module& module) {
  std::size_t positions = 0;
  for (const Statement& statement : module.statements) positions += positions_in(statement);
  return positions * kReplacements;
}

/// The last statement goes first: properties stand last, and all else is there for them.
std::optional<Module> replace(const Module& module, Chunk at) {
  std::size_t position = at.begin / kReplacements;
  std::size_t index = module.statements.size() - 1;
  for (; position >= positions_in(module.statements[index]); --index)
    position -= positions_in(module.statements[index]);
  const Statement& statement = module.statements[index];
  Expr value = replace_at(statement.value, position, static_cast<Replacement>(at.begin % kReplacements),
                          Simplifier(module.digits));
  if (!value || (statement.kind == Statement::Kind::kConstraint && truth(value) == true)) return std::nullopt;
  Module result = module;
  result.statements[index].value = std::move(value);
  return result;
}

}  // namespace

Pass<Module> replace_subexpressions() { return {"subexpressions", count, replace, true}; }

}  // namespace misstep::smv
