#include "misstep/reduce/smv/smv_edit.hpp"

#include <algorithm>
#include <unordered_set>

#include "misstep/base/text.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;

bool declares_values(const Statement& statement) {
  return statement.kind == Kind::kConstant ||
         (statement.kind == Kind::kVariable && statement.value->op == Op::kSet);
}

void drop_true_constraints(Module& module) {
  std::erase_if(module.statements, [](const Statement& statement) {
    return statement.kind == Kind::kConstraint && truth(statement.value) == true;
  });
}

/// Declares the symbolic values of `old` that `module` uses and has no declaration for.
void redeclare_values(const Module& old, Module& module) {
  if (std::none_of(old.statements.begin(), old.statements.end(), declares_values)) return;
  auto undeclared = count_uses(module);
  for (const Statement& statement : module.statements) {
    if (!declares_values(statement)) continue;
    each_leaf(statement.value, [&](const Node& value, bool /*in_next*/) { undeclared.erase(value.text); });
  }
  for (const Statement& statement : old.statements) {
    if (!declares_values(statement)) continue;
    each_leaf(statement.value, [&](const Node& value, bool /*in_next*/) {
      if (value.type != Type::kScalar || parse_integer(value.text) || undeclared.erase(value.text) == 0)
        return;
      module.statements.push_back(
          {Kind::kConstant, "CONSTANTS", value.text, leaf(Op::kConstant, value.text, value.type)});
    });
  }
}

bool is_literal(const Expr& expr) { return expr->nodes <= (expr->op == Op::kNot ? 2 : 1); }

/// The names and constants on which a constraint or property depends.
std::unordered_set<std::string_view> cone_of_influence(const Module& module) {
  std::unordered_multimap<std::string_view, const Expr*> values;
  std::vector<const Expr*> pending;
  for (const Statement& statement : module.statements) {
    if (statement.states()) {
      pending.push_back(&statement.value);
    } else if (statement.kind != Kind::kConstant) {
      values.emplace(statement.name, &statement.value);
    }
  }
  std::unordered_set<std::string_view> cone;
  while (!pending.empty()) {
    const Expr& value = *pending.back();
    pending.pop_back();
    each_leaf(value, [&](const Node& used, bool /*in_next*/) {
      if (!cone.insert(used.text).second) return;
      for (auto [at, end] = values.equal_range(used.text); at != end; ++at) pending.push_back(at->second);
    });
  }
  return cone;
}

}  // namespace

Module simplified(Module module) {
  const Simplifier simplifier(module.digits);
  for (Statement& statement : module.statements) {
    if (statement.kind != Kind::kVariable) statement.value = simplifier.simplify(statement.value);
  }
  drop_true_constraints(module);
  return module;
}

Module replace_names(const Module& module, const Images& images) {
  const Simplifier simplifier(module.digits);
  Module result{module.name, module.digits, {}};
  for (const Statement& statement : module.statements) {
    if (!statement.states() && images.contains(statement.name)) continue;
    result.statements.push_back(statement);
    result.statements.back().value = simplifier.substitute(statement.value, images);
  }
  drop_true_constraints(result);
  redeclare_values(module, result);
  return result;
}

Module inline_values(const Module& module, const std::function<bool(std::size_t, const Expr&)>& wanted) {
  const Simplifier simplifier(module.digits);
  std::size_t deepest = 0;
  for (const Statement& statement : module.statements) deepest = std::max(deepest, statement.value->depth);
  Images images;
  for (const std::size_t index : dependencies(module.statements).order) {
    const Statement& statement = module.statements[index];
    Expr value = simplifier.substitute(statement.value, images);
    // An assigned set is a choice that is made once, for all uses of the variable.
    const bool chooses = statement.kind == Kind::kAlways && value->type == Type::kSet;
    if (!chooses && deepest + value->depth <= kMaxDepth && wanted(index, value)) {
      images.emplace(statement.name, std::move(value));
    }
  }
  return replace_names(module, images);
}

Module pruned(const Module& module) {
  const Module inlined = inline_values(module, [&module](std::size_t index, const Expr& value) {
    return module.statements[index].kind == Kind::kDefine && is_literal(value);
  });
  const auto cone = cone_of_influence(inlined);
  Module result{module.name, module.digits, {}};
  for (const Statement& statement : inlined.statements) {
    if (statement.states() || cone.contains(statement.name)) result.statements.push_back(statement);
  }
  redeclare_values(inlined, result);
  return result;
}

std::unordered_map<std::string_view, std::size_t> count_uses(const Module& module) {
  std::unordered_map<std::string_view, std::size_t> uses;
  for (const Statement& statement : module.statements) {
    if (declares_values(statement)) continue;
    each_leaf(statement.value, [&uses](const Node& used, bool /*in_next*/) { ++uses[used.text]; });
  }
  return uses;
}

}  // namespace misstep::smv
