#include "misstep/reduce/smv/smv_passes.hpp"

#include <algorithm>
#include <unordered_set>

#include "misstep/reduce/smv/smv_edit.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;
using Indices = std::vector<std::size_t>;
using Filter = bool (*)(const Statement&);

bool is_variable(const Statement& statement) { return statement.kind == Kind::kVariable; }

Indices indices_of(const Module& module, Filter wanted) {
  Indices indices;
  for (std::size_t index = 0; index < module.statements.size(); ++index) {
    if (wanted(module.statements[index])) indices.push_back(index);
  }
  return indices;
}

/// A pass whose items are the statements that `wanted` picks. `change` gets the indices of a chunk of them.
Pass<Module> over(std::string_view name, Filter wanted,
                  std::function<Module(const Module&, std::span<const std::size_t>)> change) {
  return {name, [wanted](const Module& module) { return indices_of(module, wanted).size(); },
          [wanted, change = std::move(change)](const Module& module, Chunk chunk) {
            const Indices all = indices_of(module, wanted);
            return change(module, std::span(all).subspan(chunk.begin, chunk.end - chunk.begin));
          }};
}

Module without_statements(const Module& module, std::span<const std::size_t> dropped) {
  Module result{module.name, module.digits, {}};
  for (std::size_t index = 0; index < module.statements.size(); ++index) {
    if (!std::binary_search(dropped.begin(), dropped.end(), index))
      result.statements.push_back(module.statements[index]);
  }
  return result;
}

Expr name_of(const Statement& declaration, std::string_view name) {
  const Expr& value = declaration.value;
  return leaf(Op::kName, name, is_variable(declaration) ? value_type(*value) : value->type);
}

Module fix(const Module& module, std::span<const std::size_t> variables, Fixed fixed) {
  Images images;
  for (const std::size_t index : variables) {
    const Statement& variable = module.statements[index];
    const bool high = fixed == Fixed::kMixed ? images.size() % 2 == 1 : fixed == Fixed::kHigh;
    images[variable.name] = value_of_type(*variable.value, high, module.digits);
  }
  for (const Statement& statement : module.statements) {
    const bool starts = statement.kind == Kind::kInit && statement.value->op == Op::kConstant;
    if (fixed == Fixed::kMixed && starts && images.contains(statement.name))
      images[statement.name] = statement.value;
  }
  return replace_names(module, images);
}

std::optional<Module> merge(const Module& module, const Statement& gone, const Statement& kept,
                            bool negated) {
  const Expr image = name_of(kept, kept.name);
  if (gone.section != kept.section || !same(gone.value, kept.value)) return std::nullopt;
  if (gone.value->op == Op::kArrayType) return std::nullopt;
  if (negated && image->type != Type::kBoolean) return std::nullopt;
  Module merged =
      replace_names(module, {{gone.name, negated ? Simplifier(module.digits).negate(image) : image}});
  if (dependencies(merged.statements).circular) return std::nullopt;
  return merged;
}

Module rename(const Module& module, std::span<const std::size_t> named) {
  std::unordered_set<std::string_view> taken;
  for (const Statement& statement : module.statements) {
    taken.insert(statement.name);
    each_leaf(statement.value, [&taken](const Node& used, bool /*in_next*/) { taken.insert(used.text); });
  }
  Module result = module;
  Images images;
  std::size_t number = 0;
  for (const std::size_t index : named) {
    const Statement& statement = module.statements[index];
    while (taken.contains(short_name(number))) ++number;
    if (statement.states()) {
      result.statements[index].name.clear();
    } else if (short_name(number).size() < statement.name.size()) {
      images[statement.name] = name_of(statement, short_name(number++));
    }
  }
  for (Statement& statement : result.statements) {
    const auto image = statement.states() ? images.end() : images.find(statement.name);
    if (image != images.end()) statement.name = image->second->text;
    statement.value = Simplifier(module.digits).substitute(statement.value, images);
  }
  return result;
}

std::size_t tokens_of(const Node& node) {
  std::size_t tokens = node.parts.empty() ? 1 : node.parts.size() - 1;
  if (node.op == Op::kCase || node.op == Op::kNext || node.op == Op::kSet) tokens += 3;
  if (node.parts.size() == 1) ++tokens;
  for (const Expr& part : node.parts) tokens += tokens_of(*part);
  return tokens;
}

}  // namespace

std::string short_name(std::size_t number) {
  constexpr std::size_t kLetters = 26;
  const std::string letter(1, static_cast<char>('a' + number % kLetters));
  return number < kLetters ? letter : letter + std::to_string(number / kLetters);
}

Weight weight(const Module& module) {
  Weight total{};
  for (const Statement& statement : module.statements) {
    const bool timed = statement.kind == Kind::kInit || statement.kind == Kind::kNext;
    total[0] += tokens_of(*statement.value) + (statement.states() ? 1 : 3) + (timed ? 3 : 0);
    total[1] += is_variable(statement) ? 1 : 0;
    total[2] += statement.name.size();
    total[3] += statement.value->nodes;
  }
  return total;
}

Pass<Module> drop_statements() {
  return over(
      "statements", [](const Statement& statement) { return statement.assigns() || statement.states(); },
      without_statements);
}

Pass<Module> drop_constants() {
  return over(
      "constants", [](const Statement& statement) { return statement.kind == Kind::kConstant; },
      [](const Module& module, std::span<const std::size_t> chunk) {
        const auto uses = count_uses(module);
        Indices unused(chunk.begin(), chunk.end());
        std::erase_if(unused,
                      [&](std::size_t index) { return uses.contains(module.statements[index].name); });
        return without_statements(module, unused);
      });
}

Pass<Module> fix_variables(Fixed value) {
  return over("variables", is_variable, [value](const Module& module, std::span<const std::size_t> chunk) {
    return fix(module, chunk, value);
  });
}

Pass<Module> fix_defines(bool value) {
  const Filter is_boolean_define = [](const Statement& statement) {
    return statement.kind == Kind::kDefine && statement.value->type == Type::kBoolean;
  };
  return over("defines", is_boolean_define,
              [value](const Module& module, std::span<const std::size_t> chunk) {
                Images images;
                for (const std::size_t index : chunk)
                  images[module.statements[index].name] = Simplifier(module.digits).constant(value);
                return replace_names(module, images);
              });
}

Pass<Module> inline_defines() {
  const Filter names_a_value = [](const Statement& statement) {
    return statement.kind == Kind::kDefine || statement.kind == Kind::kAlways;
  };
  return over("inlining", names_a_value, [](const Module& module, std::span<const std::size_t> chunk) {
    auto uses = count_uses(module);
    return inline_values(module, [&](std::size_t index, const Expr& /*value*/) {
      return std::binary_search(chunk.begin(), chunk.end(), index) &&
             (chunk.size() == 1 || uses[module.statements[index].name] <= 1);
    });
  });
}

Pass<Module> merge_variables(std::size_t reach) {
  const std::size_t ways = 4 * reach;  // an earlier or later variable, plain or negated
  return {"merge variables",
          [ways](const Module& module) { return indices_of(module, is_variable).size() * ways; },
          [ways](const Module& module, Chunk at) -> std::optional<Module> {
            const Indices variables = indices_of(module, is_variable);
            const std::size_t gone = at.begin / ways;
            const std::size_t distance = (ways - 1 - at.begin % ways) / 4 + 1;
            const std::size_t kept =
                (at.begin & 2) != 0 ? gone - distance : gone + distance;  // wraps below 0
            if (kept >= variables.size()) return std::nullopt;
            return merge(module, module.statements[variables[gone]], module.statements[variables[kept]],
                         (at.begin & 1) == 0);
          }};
}

Pass<Module> shorten_names() {
  const Filter has_own_name = [](const Statement& statement) {
    return !statement.name.empty() && !statement.assigns() && statement.kind != Kind::kConstant;
  };
  return over("names", has_own_name, rename);
}

}  // namespace misstep::smv
