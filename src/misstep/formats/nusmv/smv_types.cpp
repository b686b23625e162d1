#include "misstep/formats/nusmv/smv_types.hpp"

#include <algorithm>
#include <functional>

#include "misstep/base/text.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;
using Lookup = std::function<std::optional<Meaning>(const std::string& reference)>;

/// Without TRUE and FALSE, 0 and 1 are truth values if they stand where one must, or if nothing is a number.
class Dialect {
 public:
  explicit Dialect(const Flattening& flattening) {
    for (const Statement& statement : flattening.flat.statements) {
      const bool logical = statement.states() ||
                           (statement.assigns() && flattening.types.at(statement.name)->text == "boolean");
      in_type_ = statement.kind == Kind::kVariable;
      visit(statement.value, logical);
    }
  }

  [[nodiscard]] bool digits() const { return !words_ && (logical_digit_ || (digit_ && !numbers_)); }

 private:
  void visit(const Expr& expr, bool logical) {
    if (expr->op == Op::kConstant && (truth(expr) || parse_integer(expr->text))) {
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

/// Tools of the 0/1 dialect give 1 when no guard holds. The others refuse such a `case`, so there the last
/// guard holds whenever it is reached.
void close_case(std::vector<Expr>& arms, bool digits) {
  const Expr always = truth_constant(true, digits);
  Expr& last_guard = arms[arms.size() - 2];
  if (truth(last_guard) == true) return;
  if (digits && arms.back()->type == Type::kBoolean) {
    arms.insert(arms.end(), 2, always);
  } else {
    last_guard = always;
  }
}

Expr typed(const Expr& expr, const Lookup& lookup, bool digits);

/// The array or instance that an index or a field is taken from is opaque.
Expr typed_selectors(const Expr& reference, const Lookup& lookup, bool digits, Type type) {
  if (reference->op == Op::kName) return leaf(Op::kName, reference->text, type);
  std::vector<Expr> parts = reference->parts;
  parts[0] = typed_selectors(parts[0], lookup, digits, Type::kOpaque);
  if (reference->op == Op::kIndex) parts[1] = typed(parts[1], lookup, digits);
  return with_type(*with_parts(*reference, std::move(parts)), type);
}

Expr typed(const Expr& expr, const Lookup& lookup, bool digits) {
  if (is_reference(*expr)) {
    const Meaning meaning = lookup(print(expr)).value_or(Meaning{Type::kScalar});
    return meaning.is_constant ? meaning.low : typed_selectors(expr, lookup, digits, meaning.type);
  }
  if (digits && truth(expr)) return truth_constant(*truth(expr), digits);
  if (expr->parts.empty()) return expr;
  std::vector<Expr> parts = expr->parts;
  for (Expr& part : parts) {
    const bool is_keyword = expr->op == Op::kPsl && part->op == Op::kName && !lookup(part->text);
    part = is_keyword ? leaf(Op::kRaw, part->text, Type::kOpaque) : typed(part, lookup, digits);
  }
  if (expr->op == Op::kCase) close_case(parts, digits);
  return with_parts(*expr, std::move(parts));
}

Expr constant_or_null(const Expr& expr) { return expr && expr->op == Op::kConstant ? expr : nullptr; }

}  // namespace

Meanings::Meanings(const Flattening& flattening, bool digits) : flattening_(flattening), digits_(digits) {
  const Lookup lookup = [this](const std::string& reference) { return of_flat(reference); };
  for (const std::size_t index : flattening.order) {
    const Statement& statement = flattening.flat.statements[index];
    if (statement.kind != Kind::kDefine) continue;
    const Expr value = typed(statement.value, lookup, digits);
    defines_[statement.name] = {value->type, false, example(value, false), example(value, true)};
  }
}

Meaning Meanings::of_flat(const std::string& reference) const {
  if (const auto define = defines_.find(reference); define != defines_.end()) return define->second;
  if (const auto declared = flattening_.types.find(reference); declared != flattening_.types.end()) {
    const Node& type = *declared->second;
    return {value_type(type), false, constant_or_null(value_of_type(type, false, digits_)),
            constant_or_null(value_of_type(type, true, digits_))};
  }
  if (!flattening_.values.contains(reference)) return {};
  const Expr value = leaf(Op::kConstant, reference, Type::kScalar);
  return {Type::kScalar, true, value, value};
}

Expr Meanings::example(const Expr& value, bool high) const {
  if (value->op == Op::kConstant) return value;
  if (value->type == Type::kBoolean) return truth_constant(high, digits_);
  if (is_reference(*value)) return high ? of_flat(print(value)).high : of_flat(print(value)).low;
  const bool changes_width = value->op == Op::kShift || value->op == Op::kConcatenation ||
                             value->op == Op::kBits || value->op == Op::kCall || value->op == Op::kList;
  if (value->parts.empty() || changes_width)
    return value->type == Type::kScalar ? leaf(Op::kConstant, high ? "1" : "0", Type::kScalar) : nullptr;
  return example(high ? value->parts.back() : value->parts[is_guard(*value, 0) ? 1 : 0], high);
}

std::optional<Meaning> Meanings::of(const Use& use) const {
  const auto images = flattening_.images.find(use);
  if (images == flattening_.images.end()) return std::nullopt;
  Meaning meaning = of_flat(images->second.front());
  meaning.is_constant &= use.second == images->second.front();  // a parameter may stand for a constant
  for (const std::string& image : images->second) meaning.type = std::max(meaning.type, of_flat(image).type);
  return meaning;
}

void resolve_types(Program& program, const Flattening& flattening) {
  const bool digits = Dialect(flattening).digits();
  const Meanings meanings(flattening, digits);
  for (Module& module : program) {
    module.digits = digits;
    const Lookup lookup = [&](const std::string& reference) {
      const std::optional<Meaning> meaning = meanings.of({module.name, reference});
      const Expr value = leaf(Op::kConstant, reference, Type::kScalar);
      return meaning || !flattening.values.contains(reference) ? meaning
                                                               : Meaning{Type::kScalar, true, value, value};
    };
    for (Statement& statement : module.statements) {
      statement.value = typed(statement.value, lookup, digits);
      if (statement.target) statement.target = typed(statement.target, lookup, digits);
    }
  }
}

}  // namespace misstep::smv
