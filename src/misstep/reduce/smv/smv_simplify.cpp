#include "misstep/reduce/smv/smv_simplify.hpp"

#include <algorithm>
#include <unordered_set>

#include "misstep/base/text.hpp"

// A rule that does not apply returns null.

namespace misstep::smv {
namespace {

struct Structure {
  std::size_t operator()(const Expr& expr) const { return expr->hash; }
  bool operator()(const Expr& first, const Expr& second) const { return same(first, second); }
};
using ExprSet = std::unordered_set<Expr, Structure, Structure>;

bool opposite(const Expr& first, const Expr& second) {
  return (first->op == Op::kNot && same(first->parts[0], second)) ||
         (second->op == Op::kNot && same(second->parts[0], first));
}

bool is_constant(const Expr& expr) { return expr->op == Op::kConstant; }

/// Small enough that no sum or product of two overflows.
std::optional<std::int64_t> small_number(const Expr& expr) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 31;
  const auto number = is_constant(expr) ? parse_integer(expr->text) : std::nullopt;
  return number && -kLimit < *number && *number < kLimit ? number : std::nullopt;
}

bool equal_constants(const Expr& first, const Expr& second) {
  return first->text == second->text ||
         (small_number(first) && small_number(first) == small_number(second)) ||
         (truth(first) && truth(first) == truth(second));
}

Expr distinct_elements(const Node& node, const std::vector<Expr>& parts) {
  ExprSet seen;
  std::vector<Expr> distinct;
  for (const Expr& part : parts) {
    if (seen.insert(part).second) distinct.push_back(part);
  }
  return distinct.size() == 1 ? distinct[0] : apply(node.op, node.text, std::move(distinct));
}

}  // namespace

Expr Simplifier::constant(bool value) const { return truth_constant(value, digits_); }

Expr Simplifier::negate(const Expr& expr) const {
  if (const auto value = truth(expr)) return constant(!*value);
  return expr->op == Op::kNot ? expr->parts[0] : apply(Op::kNot, "!", {expr});
}

Expr Simplifier::junction(bool conjunction, const std::vector<Expr>& parts) const {
  const Op op = conjunction ? Op::kAnd : Op::kOr;
  ExprSet seen;
  std::vector<Expr> kept;
  for (const Expr& part : parts) {
    for (const Expr& operand : part->op == op ? std::span(part->parts) : std::span(&part, 1)) {
      if (truth(operand) == !conjunction) return constant(!conjunction);
      if (!truth(operand) && seen.insert(operand).second) kept.push_back(operand);
    }
  }
  const auto contradicts = [&seen](const Expr& part) {
    return part->op == Op::kNot && seen.contains(part->parts[0]);
  };
  if (std::any_of(kept.begin(), kept.end(), contradicts)) return constant(!conjunction);
  if (kept.size() < 2) return kept.empty() ? constant(conjunction) : kept[0];
  return apply(op, conjunction ? "&" : "|", std::move(kept));
}

Expr Simplifier::implication(const Expr& premise, const Expr& conclusion) const {
  if (same(premise, conclusion)) return constant(true);
  if (truth(premise) || truth(conclusion)) return junction(false, {negate(premise), conclusion});
  return opposite(premise, conclusion) ? conclusion : nullptr;
}

Expr Simplifier::equivalence(const Node& node, const Expr& left, const Expr& right) const {
  const bool equal = node.op != Op::kXor && node.op != Op::kUnequal;
  if (left->type == Type::kSet || right->type == Type::kSet) return nullptr;
  if (is_constant(left) && is_constant(right)) return constant(equal_constants(left, right) == equal);
  if (same(left, right)) return constant(equal);
  if (opposite(left, right)) return constant(!equal);
  const Expr& other = truth(left) ? right : left;
  const std::optional<bool> value = truth(truth(left) ? left : right);
  const bool compares = node.op == Op::kEqual || node.op == Op::kUnequal;
  if (!value || (compares && other->type != Type::kBoolean)) return nullptr;
  return *value == equal ? other : negate(other);
}

Expr Simplifier::binary_choice(const Expr& guard, const Expr& then, const Expr& otherwise) const {
  if (then->type != Type::kBoolean || otherwise->type != Type::kBoolean) return nullptr;
  if (const auto value = truth(then)) return junction(!*value, {*value ? guard : negate(guard), otherwise});
  if (const auto value = truth(otherwise)) return junction(!*value, {*value ? negate(guard) : guard, then});
  return nullptr;
}

Expr Simplifier::selection(const Node& node, std::vector<Expr> parts) const {
  if (node.op == Op::kChoose) parts.insert(parts.begin() + 2, constant(true));
  ExprSet guards;
  std::vector<Expr> arms;
  std::size_t last = 0;
  for (; last + 2 < parts.size() && truth(parts[last]) != true; last += 2) {
    if (!truth(parts[last]) && guards.insert(parts[last]).second)
      arms.insert(arms.end(), {parts[last], parts[last + 1]});
  }
  const Expr& otherwise = parts[last + 1];
  while (!arms.empty() && same(arms.back(), otherwise)) arms.resize(arms.size() - 2);
  if (arms.empty()) return otherwise;
  if (Expr plain = arms.size() == 2 ? binary_choice(arms[0], arms[1], otherwise) : nullptr) return plain;
  if (node.op == Op::kCase) arms.push_back(constant(true));
  arms.push_back(otherwise);
  return apply(node.op, node.text, std::move(arms));
}

Expr Simplifier::membership(const Expr& element, const Expr& set) const {
  const auto members = set->op == Op::kSet ? std::span(set->parts) : std::span(&set, 1);
  if (!is_constant(element) || !std::all_of(members.begin(), members.end(), is_constant)) return nullptr;
  return constant(std::any_of(members.begin(), members.end(),
                              [&element](const Expr& member) { return equal_constants(element, member); }));
}

Expr Simplifier::arithmetic(const Node& node, const std::vector<Expr>& parts) const {
  const auto left = node.op == Op::kMinus ? 0 : small_number(parts.front());
  const auto right = small_number(parts.back());
  if (!left || !right) return nullptr;
  if (node.op == Op::kOrder) {
    return constant(*left == *right ? node.text.ends_with('=')
                                    : (*left < *right) == node.text.starts_with('<'));
  }
  const auto number = [this](std::int64_t value) {
    return digits_ && (value == 0 || value == 1) ? constant(value == 1)
                                                 : leaf(Op::kConstant, std::to_string(value), Type::kScalar);
  };
  if (node.text == "+") return number(*left + *right);
  if (node.text == "-") return number(*left - *right);
  if (node.text == "*") return number(*left * *right);
  if (*left < 0 || *right <= 0) return nullptr;  // versions of NuSMV round these differently
  return number(node.text == "/" ? *left / *right : *left % *right);
}

Expr Simplifier::fold(const Node& node, const std::vector<Expr>& parts) const {
  const bool passes_on = node.op == Op::kChoose || node.op == Op::kCase || node.op == Op::kNext;
  const auto is_opaque = [](const Expr& part) { return part->type == Type::kOpaque; };
  if (!passes_on && std::ranges::any_of(parts, is_opaque)) return nullptr;
  switch (node.op) {
    case Op::kNot:
      return negate(parts[0]);
    case Op::kNext:
      return is_constant(parts[0]) ? parts[0] : nullptr;
    case Op::kAnd:
    case Op::kOr:
      return junction(node.op == Op::kAnd, parts);
    case Op::kImplies:
      return implication(parts[0], parts[1]);
    case Op::kXor:
    case Op::kXnor:
    case Op::kIff:
    case Op::kEqual:
    case Op::kUnequal:
      return equivalence(node, parts[0], parts[1]);
    case Op::kChoose:
    case Op::kCase:
      return selection(node, parts);
    case Op::kSet:
    case Op::kUnion:
      return distinct_elements(node, parts);
    case Op::kIn:
      return membership(parts[0], parts[1]);
    case Op::kOrder:
    case Op::kSum:
    case Op::kProduct:
    case Op::kMinus:
      return arithmetic(node, parts);
    default:
      return nullptr;
  }
}

Expr Simplifier::rebuild(const Node& node, std::vector<Expr> parts) const {
  Expr folded = fold(node, parts);
  return folded ? folded : with_parts(node, std::move(parts));
}

Expr Simplifier::simplify(const Expr& expr) const {
  if (expr->parts.empty()) return expr;
  std::vector<Expr> parts = expr->parts;
  for (Expr& part : parts) part = simplify(part);
  return rebuild(*expr, std::move(parts));
}

Expr Simplifier::substitute(const Expr& expr, const Images& images) const {
  if (expr->op == Op::kName) {
    const auto image = images.find(expr->text);
    return image == images.end() ? expr : image->second;
  }
  std::vector<Expr> parts;  // filled from the first change on
  for (std::size_t index = 0; index < expr->parts.size(); ++index) {
    Expr part = substitute(expr->parts[index], images);
    if (part == expr->parts[index]) continue;
    if (parts.empty()) parts = expr->parts;
    parts[index] = std::move(part);
  }
  return parts.empty() ? expr : rebuild(*expr, std::move(parts));
}

}  // namespace misstep::smv
