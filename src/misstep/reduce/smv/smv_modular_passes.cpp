#include "misstep/reduce/smv/smv_modular_passes.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <unordered_map>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/names.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/nusmv/smv_flatten.hpp"
#include "misstep/reduce/smv/smv_mend.hpp"
#include "misstep/reduce/smv/smv_passes.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;

struct Position {
  std::size_t module;
  std::size_t statement;
};

std::vector<Position> positions_of(const Program& program, bool (*wanted)(const Statement&)) {
  std::vector<Position> positions;
  for (std::size_t module = 0; module < program.size(); ++module) {
    for (std::size_t index = 0; index < program[module].statements.size(); ++index) {
      if (wanted(program[module].statements[index])) positions.push_back({module, index});
    }
  }
  return positions;
}

/// A pass whose items are the statements that `wanted` picks. `change` gets those of a chunk, the last first.
Pass<Program> over_statements(std::string_view name, bool (*wanted)(const Statement&),
                              void (*change)(Program&, Position), bool high = false) {
  return {name, [wanted](const Program& program) { return positions_of(program, wanted).size(); },
          [wanted, change, high](const Program& program, Chunk chunk) {
            const std::vector<Position> positions = positions_of(program, wanted);
            Program edited = program;
            for (std::size_t item = chunk.end; item-- > chunk.begin;) change(edited, positions[item]);
            return mended(program, std::move(edited), high);
          }};
}

void drop_statement(Program& program, Position at) {
  std::vector<Statement>& statements = program[at.module].statements;
  if (statements[at.statement].kind == Kind::kParameter) {
    drop_parameter(program, program[at.module].name, at.statement);
  } else {
    statements.erase(statements.begin() + static_cast<std::ptrdiff_t>(at.statement));
  }
}

bool is_instance(const Statement& statement) {
  return statement.kind == Kind::kInstance || statement.kind == Kind::kInclude;
}

const std::string& module_of(const Statement& instance) {
  return instance.kind == Kind::kInclude ? instance.name : instance.value->text;
}

bool is_array(const Statement& statement) { return statement.value->op == Op::kArrayType; }

/// The bounds of an array, if they are numbers of a size that can be counted with.
std::optional<std::pair<std::int64_t, std::int64_t>> bounds_of(const Node& array) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 31;
  const Node& range = *array.parts[0];
  if (range.op != Op::kRange) return std::nullopt;
  const auto low = parse_integer(range.parts[0]->text);
  const auto high = parse_integer(range.parts[1]->text);
  if (!low || !high || *low > *high || *low < -kLimit || *high > kLimit) return std::nullopt;
  return std::pair(*low, *high);
}

/// Summed over its dimensions.
std::size_t length_of(const Node& type) {
  if (type.op != Op::kArrayType) return 0;
  const auto bounds = bounds_of(type);
  return (bounds ? static_cast<std::size_t>(bounds->second - bounds->first) : 0) + length_of(*type.parts[1]);
}

enum class Cut { kFirstElement, kLastElement, kFirstHalf, kLastHalf, kCount };
constexpr auto kCuts = static_cast<std::size_t>(Cut::kCount);

/// Cuts the outermost dimension that has more than one element. Null if there is none.
Expr narrowed(const Node& type, Cut cut) {
  const auto bounds = type.op == Op::kArrayType ? bounds_of(type) : std::nullopt;
  if (!bounds) return nullptr;
  auto [low, high] = *bounds;
  if (low == high) {
    const Expr element = narrowed(*type.parts[1], cut);
    return element ? with_parts(type, {type.parts[0], element}) : nullptr;
  }
  const std::int64_t count = cut == Cut::kFirstHalf || cut == Cut::kLastHalf ? (high - low + 1) / 2 : 1;
  cut == Cut::kFirstElement || cut == Cut::kFirstHalf ? low += count : high -= count;
  const auto number = [](std::int64_t value) {
    return leaf(Op::kConstant, std::to_string(value), Type::kScalar);
  };
  return with_parts(type, {with_parts(*type.parts[0], {number(low), number(high)}), type.parts[1]});
}

std::optional<Program> narrow(const Program& program, Chunk item) {
  const Position at = positions_of(program, is_array)[item.begin / kCuts];
  const Statement& array = program[at.module].statements[at.statement];
  const Expr type = narrowed(*array.value, static_cast<Cut>(item.begin % kCuts));
  if (!type || flatten(program, "").indexed.contains({program[at.module].name, array.name}))
    return std::nullopt;
  Program edited = program;
  edited[at.module].statements[at.statement].value = type;
  return mended(program, std::move(edited));
}

/// Calls `change` on each name of a module, and on each part of every other name but a constant's.
class ComponentRewriter {
 public:
  explicit ComponentRewriter(std::function<std::string(std::string_view)> change)
      : change_(std::move(change)) {}

  Program operator()(Program program) const {
    for (Module& module : program) {
      module.name = change_(module.name);
      for (Statement& statement : module.statements) {
        statement.value = rewrite(statement.value);
        if (statement.target) statement.target = rewrite(statement.target);
        if (statement.kind == Kind::kConstant || statement.name.empty()) continue;
        statement.name = statement.target ? print(statement.target) : rewrite(statement.name);
      }
    }
    return program;
  }

 private:
  [[nodiscard]] std::string rewrite(std::string_view name) const {
    std::string result;
    for (std::string_view component : components(name)) {
      if (component.starts_with('.')) result += std::exchange(component, component.substr(1)).front();
      const bool is_number = component.starts_with('[') || is_digit(component.front());
      result += is_number ? std::string(component) : change_(component);
    }
    return result;
  }

  [[nodiscard]] Expr rewrite(const Expr& expr) const {
    if (expr->op == Op::kName) return leaf(Op::kName, rewrite(expr->text), expr->type);
    const bool named = expr->op == Op::kField || expr->op == Op::kInstance || expr->op == Op::kProcess;
    if (!named && expr->parts.empty()) return expr;
    Node node = *expr;
    if (named) node.text = rewrite(node.text);
    for (Expr& part : node.parts) part = rewrite(part);
    return with_parts(node, node.parts);
  }

  std::function<std::string(std::string_view)> change_;
};

Names own_components(const Program& program) {
  Names names;
  const std::string& root = program[root_of(program)].name;
  ComponentRewriter([&](std::string_view name) {
    if (name != root && name != "self" && name != "running") names.add(name);
    return std::string(name);
  })(program);
  return names;
}

std::optional<Program> rename_components(const Program& program, Chunk chunk) {
  const Names names = own_components(program);
  const std::set<std::string> values = flatten(program, "").values;
  std::unordered_map<std::string_view, std::string> images;
  std::size_t number = 0;
  for (Id item = static_cast<Id>(chunk.begin); item < chunk.end; ++item) {
    while (names.find(short_name(number)) != kNone || values.contains(short_name(number))) ++number;
    if (short_name(number).size() < names[item].size()) images[names[item]] = short_name(number++);
  }
  return mended(program, ComponentRewriter([&images](std::string_view name) {
                  const auto image = images.find(name);
                  return image == images.end() ? std::string(name) : image->second;
                })(program));
}

/// The declarations of the elements of `array` that are in use; nothing if it is also used in another way.
std::optional<std::vector<Statement>> elements_in_use(const Statement& array, const Flattening& flattening) {
  std::vector<Statement> elements;
  for (auto used = flattening.types.lower_bound(array.name); used != flattening.types.end(); ++used) {
    const auto& [name, type] = *used;
    if (!name.starts_with(array.name)) break;
    const std::string_view indices = std::string_view(name).substr(array.name.size());
    if (!indices.empty() && !indices.starts_with('[')) continue;
    if (type->op == Op::kArrayType || indices.find_first_not_of("[]-0123456789") != std::string_view::npos)
      return std::nullopt;
    elements.push_back({Kind::kVariable, array.section, name, type});
  }
  return elements;
}

}  // namespace

Weight program_weight(const Program& program) {
  Weight total{};
  for (const Module& module : program) {
    const Weight own = weight(module);
    for (std::size_t measure = 0; measure < total.size(); ++measure) total[measure] += own[measure];
    total[0] += 2;
    total[2] += module.name.size();
    for (const Statement& statement : module.statements) {
      total[0] += statement.value->op == Op::kProcess ? 1 : 0;
      total[1] += length_of(*statement.value);
    }
  }
  return total;
}

Pass<Program> drop_modules() {
  return {"modules", [](const Program& program) { return program.size() - 1; },
          [](const Program& program, Chunk chunk) {
            const std::size_t root = root_of(program);
            std::set<std::string_view> gone;
            for (std::size_t item = chunk.begin; item < chunk.end; ++item)
              gone.insert(program[item < root ? item : item + 1].name);
            Program edited = program;
            std::erase_if(edited, [&gone](const Module& module) { return gone.contains(module.name); });
            for (Module& module : edited) {
              std::erase_if(module.statements, [&gone](const Statement& statement) {
                return is_instance(statement) && gone.contains(module_of(statement));
              });
            }
            return mended(program, std::move(edited));
          }};
}

Pass<Program> drop_instances() { return over_statements("instances", is_instance, drop_statement); }

Pass<Program> drop_declarations(bool high) {
  const auto declares = [](const Statement& statement) {
    return statement.kind == Kind::kVariable || statement.kind == Kind::kDefine ||
           statement.kind == Kind::kParameter;
  };
  return over_statements("declarations", declares, drop_statement, high);
}

Pass<Program> drop_processes() {
  return over_statements(
      "processes", [](const Statement& statement) { return statement.value->op == Op::kProcess; },
      [](Program& program, Position at) {
        Expr& value = program[at.module].statements[at.statement].value;
        value = apply(Op::kInstance, value->text, value->parts);
      },
      true);
}

Pass<Program> narrow_arrays() {
  return {"arrays", [](const Program& program) { return positions_of(program, is_array).size() * kCuts; },
          narrow};
}

Pass<Program> shorten_components() {
  return {"names", [](const Program& program) -> std::size_t { return own_components(program).size(); },
          rename_components};
}

Pass<Program> in_each_module(const Pass<Module>& pass) {
  const auto count = [pass](const Program& program) {
    std::size_t items = 0;
    for (const Module& module : program) items += pass.count(module);
    return items;
  };
  const auto apply_to = [pass](const Program& program, Chunk chunk) -> std::optional<Program> {
    std::optional<Program> edited;
    std::size_t first = 0;
    for (std::size_t index = 0; index < program.size() && first < chunk.end; ++index) {
      const std::size_t items = pass.count(program[index]);
      const Chunk own{std::max(chunk.begin, first) - first, std::min(chunk.end - first, items)};
      first += items;
      std::optional<Module> moved = own.begin < own.end ? pass.apply(program[index], own) : std::nullopt;
      if (!moved || weight(*moved) >= weight(program[index])) continue;
      if (!edited) edited = program;
      (*edited)[index] = std::move(*moved);
    }
    return edited ? mended(program, std::move(*edited)) : std::nullopt;
  };
  return {pass.name, count, apply_to, pass.preorder};
}

std::optional<Program> flattened(const Program& program) {
  const Flattening first = flatten(program, "");
  if (first.has_processes) return std::nullopt;
  // Once more, as an array that is only passed on as a whole is no longer used so.
  try {
    const Flattening flattening = flatten({first.flat}, "");
    Module flat{flattening.flat.name, flattening.flat.digits, {}};
    for (const Statement& statement : flattening.flat.statements) {
      const auto elements = is_array(statement) ? elements_in_use(statement, flattening) : std::nullopt;
      for (const Statement& kept : elements.value_or(std::vector{statement})) flat.statements.push_back(kept);
    }
    Program typed = parse(print(flat), "");
    typed.front().digits = flat.digits;
    return typed;
  } catch (const InputError&) {
    return std::nullopt;  // the arguments put in have nested it too deeply
  }
}

}  // namespace misstep::smv
