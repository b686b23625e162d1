#include "misstep/formats/nusmv/smv_flatten.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "misstep/base/error.hpp"
#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;
using Number = std::optional<std::int64_t>;

/// A module's text within one instance. One that ISA includes has a scope of its own, with the same path.
struct Scope {
  const Module* module;
  std::string path;     // of the instance; empty for the root
  std::string process;  // the path of the process that it runs in
};

struct Symbol {
  const Statement* statement;
  const Scope* scope;
  /// A variable's type, a define's value or a parameter's argument, and where that is written.
  Expr value;
  const Scope* value_scope;
  std::optional<Number> number = std::nullopt;  // once it has been evaluated
};

/// Where a reference leads, as far as it has been followed.
struct Place {
  /// `kPending` is behind an argument that is missing itself, and is reported there.
  enum class Status { kPrefix, kFound, kMissing, kPending };

  Status status = Status::kPrefix;
  std::string name = {};
  Expr computed = nullptr;  // in place of `name`, once an index is not constant
  Symbol* symbol = nullptr;
  Expr type = nullptr;  // of a variable or element, as written in the symbol's scope

  [[nodiscard]] Expr expression() const { return computed ? computed : leaf(Op::kName, name, Type::kScalar); }
};

/// smvtoaig lets a name start with a dot, so at the root the dot goes only `after_self`.
std::string within(const std::string& path, std::string_view name, bool after_self = false) {
  if (path.empty()) return std::string(name.substr(name.starts_with('.') && after_self ? 1 : 0));
  const bool dotted = name.starts_with('.') || name.starts_with('[');
  return fmt::format("{}{}{}", path, dotted ? "" : ".", name);
}

Expr number_leaf(std::int64_t number) { return leaf(Op::kConstant, std::to_string(number), Type::kScalar); }

bool is_symbolic(const Node& constant) {
  return constant.type == Type::kScalar && !parse_integer(constant.text);
}

Number calculate(std::string_view operation, Number left, Number right) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 31;
  if (!left || !right || std::max(std::abs(*left), std::abs(*right)) >= kLimit) return std::nullopt;
  if (operation == "+") return *left + *right;
  if (operation == "-") return *left - *right;
  if (operation == "*") return *left * *right;
  if (*right == 0) return std::nullopt;
  return operation == "/" ? *left / *right : *left % *right;
}

class Flattener {
 public:
  Flattener(const Program& program, const std::string& file) : file_(file) {
    for (const Module& module : program) modules_.emplace(module.name, &module);
    const Module& root = program[root_of(program)];
    result_.flat = {root.name, root.digits, {}};
    instantiate({&root, "", ""}, {}, nullptr);
    if (result_.has_processes) declare_running(scopes_.front());
  }

  Flattening run() && {
    for (const Scope& scope : scopes_) define_elsewhere(scope);
    for (const Scope& scope : scopes_) {
      for (const Statement& statement : scope.module->statements) translate(statement, scope);
    }
    for (const std::size_t index : missing_arguments_)
      result_.missing[index].tolerated = !uses_missing_argument_;
    Dependencies found = dependencies(result_.flat.statements);
    if (found.circular) {
      const Statement& statement = result_.flat.statements[*found.circular];
      line_ = statement.line;
      fail(fmt::format("the value of {} depends on a circular definition", excerpt(statement.name)));
    }
    result_.order = std::move(found.order);
    return std::move(result_);
  }

 private:
  using Status = Place::Status;

  [[noreturn]] void fail(std::string_view cause) const { throw InputError({file_, line_}, cause); }

  void spend(std::size_t work = 1) {
    work_ += work;
    if (work_ > kMaxFlatSize)
      fail(fmt::format("the instances have more than {} parts in all", grouped(kMaxFlatSize)));
  }

  // Declarations.

  void declare(const std::string& name, Symbol symbol) {
    spend(name.size());
    if (!symbols_.emplace(name, std::move(symbol)).second)
      fail(fmt::format("{} is declared twice", excerpt(name)));
  }

  void declare_running(const Scope& scope) {
    static const Statement kRunning{Kind::kVariable, "VAR", "running",
                                    leaf(Op::kRaw, "boolean", Type::kOpaque)};
    symbols_.emplace(within(scope.path, kRunning.name), Symbol{&kRunning, &scope, kRunning.value, &scope});
  }

  const Module* module_named(const std::string& name) const {
    const auto found = modules_.find(name);
    if (found == modules_.end()) fail(fmt::format("there is no module {}", excerpt(name)));
    return found->second;
  }

  const Scope& instantiate(Scope new_scope, std::span<const Expr> arguments, const Scope* caller) {
    const Scope& scope = scopes_.emplace_back(std::move(new_scope));
    const Module& module = *scope.module;
    if (std::ranges::count(open_, &module) > 0)
      fail(fmt::format("module {} holds itself", excerpt(module.name)));
    if (open_.size() > Scanner::kMaxDepth) fail(fmt::format("nested more than {} deep", Scanner::kMaxDepth));
    if (std::ranges::count(module.statements, Kind::kParameter, &Statement::kind) != std::ssize(arguments))
      fail(fmt::format("module {} does not take {}", excerpt(module.name),
                       counted(arguments.size(), "argument")));
    spend(1 + module.statements.size());
    result_.instantiated.insert(module.name);
    open_.push_back(&module);
    std::size_t position = 0;
    for (const Statement& statement : module.statements) {
      line_ = statement.line;
      if (statement.kind == Kind::kParameter) {
        declare(within(scope.path, statement.name), {&statement, &scope, arguments[position++], caller});
      } else {
        declare_statement(statement, scope);
      }
    }
    open_.pop_back();
    return scope;
  }

  void declare_statement(const Statement& statement, const Scope& scope) {
    const std::string name = within(scope.path, statement.name);
    const bool own_define = statement.kind == Kind::kDefine && components(statement.name).size() == 1;
    if (own_define || statement.kind == Kind::kVariable || statement.kind == Kind::kInstance)
      declare(name, {&statement, &scope, statement.value, &scope});
    if (statement.kind == Kind::kInclude) {
      instantiate({module_named(statement.name), scope.path, scope.process}, {}, &scope);
    } else if (statement.kind == Kind::kInstance) {
      const bool process = statement.value->op == Op::kProcess;
      const Scope& inner =
          instantiate({module_named(statement.value->text), name, process ? name : scope.process},
                      statement.value->parts, &scope);
      if (process) declare_running(inner);
      result_.has_processes |= process;
    } else if (statement.kind == Kind::kConstant) {
      result_.values.insert(statement.name);
    } else if (statement.kind == Kind::kVariable) {
      const Node* type = statement.value.get();
      while (type->op == Op::kArrayType) type = type->parts[1].get();
      if (type->op != Op::kSet) return;
      for (const Expr& value : type->parts) {
        if (is_symbolic(*value)) result_.values.insert(value->text);
      }
    }
  }

  /// A define such as `left.ack` may give a name to another instance, through a parameter.
  void define_elsewhere(const Scope& scope) {
    for (const Statement& statement : scope.module->statements) {
      if (statement.kind != Kind::kDefine || components(statement.name).size() == 1) continue;
      line_ = statement.line;
      const Place place = follow({.name = scope.path}, statement.name);
      if (place.status == Status::kPending) continue;
      if (place.computed) fail(fmt::format("{} cannot be defined", excerpt(statement.name)));
      declare(place.name, {&statement, &scope, statement.value, &scope});
    }
  }

  // References.

  Place follow(Place place, std::string_view path) {
    for (const std::string_view component : components(path)) {
      if (component == "self") {
        place.status = Status::kFound;
      } else {
        place = step(std::move(place), component);
      }
    }
    return place;
  }

  Place step(Place place, std::string_view component) {
    if (place.status == Status::kMissing || place.status == Status::kPending) return place;
    spend();
    const std::string name = within(place.name, component, place.status == Status::kFound);
    const auto found = place.computed ? symbols_.end() : symbols_.find(name);
    if (found == symbols_.end()) {
      if (component.starts_with('[') && place.status == Status::kFound)
        return element(std::move(place),
                       number_leaf(*parse_integer(component.substr(1, component.size() - 2))));
      return {.status = place.computed ? Status::kMissing : Status::kPrefix, .name = name};
    }
    Symbol& symbol = found->second;
    if (symbol.statement->kind == Kind::kParameter && is_reference(*symbol.value)) {
      Place argument = locate(symbol.value, *symbol.value_scope);
      if (argument.status != Status::kFound) argument.status = Status::kPending;
      return argument;
    }
    return {Status::kFound, name, nullptr, &symbol,
            symbol.statement->kind == Kind::kVariable ? symbol.value : nullptr};
  }

  /// A define may stand for an array too, of which nothing more is known.
  Place element(Place place, const Expr& index) {
    const bool is_array = place.type && place.type->op == Op::kArrayType;
    const bool has_value = place.symbol != nullptr && place.symbol->statement->kind != Kind::kInstance;
    if (!is_array && (place.type || !has_value)) return {.status = Status::kMissing};
    const Number number = index->op == Op::kConstant ? parse_integer(index->text) : std::nullopt;
    const Expr range = is_array ? place.type->parts[0] : nullptr;
    if (number && range && range->op == Op::kRange) {
      const Number low = evaluate(range->parts[0], *place.symbol->scope);
      const Number high = evaluate(range->parts[1], *place.symbol->scope);
      if (low && high && (*number < *low || *number > *high)) return {.status = Status::kMissing};
    }
    if (is_array && !number)
      result_.indexed.emplace(place.symbol->scope->module->name, place.symbol->statement->name);
    if (is_array && number && !place.computed) {
      place.name += fmt::format("[{}]", *number);
    } else {
      place.computed = apply(Op::kIndex, "[", {place.expression(), index});
      spend(place.computed->nodes);
    }
    place.type = is_array ? place.type->parts[1] : nullptr;
    return place;
  }

  Place locate(const Expr& reference, const Scope& scope) {
    const Nesting nesting(*this);
    if (reference->op == Op::kName) {
      Place place = follow({.name = scope.path}, reference->text);
      if (place.status != Status::kPrefix || !result_.values.contains(reference->text)) return place;
      return {.status = Status::kFound, .computed = leaf(Op::kConstant, reference->text, Type::kScalar)};
    }
    if (!is_reference(*reference)) fail("only the name of an array can take an index");
    Place base = locate(reference->parts[0], scope);
    if (reference->op == Op::kField) return follow(std::move(base), reference->text);
    if (const Number index = evaluate(reference->parts[1], scope))
      return step(std::move(base), fmt::format("[{}]", *index));
    const Expr index = translate(reference->parts[1], scope);
    return base.status == Status::kFound ? element(std::move(base), index) : base;
  }

  /// The value of `expr`, if it is a constant number.
  Number evaluate(const Expr& expr, const Scope& scope) {
    const Nesting nesting(*this);
    if (expr->op == Op::kConstant) return parse_integer(expr->text);
    if (expr->op == Op::kMinus) return calculate("-", 0, evaluate(expr->parts[0], scope));
    if (expr->op == Op::kSum || expr->op == Op::kProduct)
      return calculate(expr->text, evaluate(expr->parts[0], scope), evaluate(expr->parts[1], scope));
    if (expr->op != Op::kName) return std::nullopt;
    const Place place = locate(expr, scope);
    if (place.symbol == nullptr || place.computed || place.type) return std::nullopt;
    Symbol& symbol = *place.symbol;
    if (!symbol.number) {
      symbol.number = Number();  // in case it depends on itself
      symbol.number = evaluate(symbol.value, *symbol.value_scope);
    }
    return *symbol.number;
  }

  // The flat statements.

  /// Null if it is missing.
  Expr translate_reference(const Expr& reference, const Scope& scope, bool assigned) {
    const Place place = locate(reference, scope);
    uses_missing_argument_ |= place.status == Status::kPending && !passing_on_;
    if (place.status == Status::kPending) return nullptr;
    Use use{scope.module->name, print(reference)};
    if (place.status != Status::kFound || (assigned && (!place.type || place.computed))) {
      if (passing_on_) missing_arguments_.push_back(result_.missing.size());
      result_.missing.push_back({std::move(use), line_, in_psl_, assigned});
      return nullptr;
    }
    Expr image = place.expression();
    std::string text = print(image);
    if (place.type && !result_.types.contains(text))
      result_.types.emplace(text, translate_type(place.type, *place.symbol->scope));
    result_.images[std::move(use)].push_back(std::move(text));
    return image;
  }

  Expr translate(const Expr& expr, const Scope& scope) {
    const Nesting nesting(*this);
    if (is_reference(*expr)) {
      const Expr image = translate_reference(expr, scope, false);
      return image ? image : leaf(Op::kRaw, print(expr), Type::kScalar);
    }
    if (expr->op == Op::kConstant && is_symbolic(*expr) && !result_.values.contains(expr->text))
      result_.missing_values.insert(expr->text);
    if (expr->parts.empty()) return expr;
    std::vector<Expr> parts = expr->parts;
    for (Expr& part : parts) part = translate(part, scope);
    return with_parts(*expr, std::move(parts));
  }

  /// With numbers for its bounds and widths, where they are constant.
  Expr translate_type(const Expr& type, const Scope& scope) {
    std::vector<Expr> parts = type->parts;
    for (Expr& part : parts) {
      if (type->op == Op::kArrayType) {
        part = translate_type(part, scope);
      } else if (type->op == Op::kSet) {
        if (part->op == Op::kName) part = leaf(Op::kConstant, part->text, Type::kScalar);
      } else {
        const Expr translated = translate(part, scope);
        const Number number = evaluate(part, scope);
        part = number ? number_leaf(*number) : translated;
      }
    }
    if (type->op == Op::kRange &&
        calculate("-", parse_integer(parts[1]->text), parse_integer(parts[0]->text)).value_or(0) < 0)
      fail(fmt::format("the range {} is empty", excerpt(print(type))));
    return parts.empty() ? type : with_parts(*type, std::move(parts));
  }

  void add(const Statement& source, const std::string& name, Expr value) {
    result_.flat.statements.push_back(
        {source.kind, source.section, name, std::move(value), nullptr, source.line});
  }

  void translate(const Statement& statement, const Scope& scope) {
    line_ = statement.line;
    in_psl_ = statement.value->op == Op::kPsl;
    const std::string name = statement.name.empty() ? "" : within(scope.path, statement.name);
    if (statement.assigns()) return translate_assignment(statement, scope);
    switch (statement.kind) {
      case Kind::kVariable:
        return add(statement, name, translate_type(statement.value, scope));
      case Kind::kConstant:
        return add(statement, statement.name, statement.value);
      case Kind::kDefine:
        if (const Place place = follow({.name = scope.path}, statement.name); place.status == Status::kFound)
          add(statement, place.name, translate(statement.value, scope));
        return;
      case Kind::kParameter:
        return translate_argument(name, symbols_.at(name));
      case Kind::kInstance:
      case Kind::kInclude:
        return;
      default:
        return add(statement, name, translate(statement.value, scope));
    }
  }

  void translate_argument(const std::string& name, const Symbol& parameter) {
    passing_on_ = is_reference(*parameter.value);
    Expr value = translate(parameter.value, *parameter.value_scope);
    if (!std::exchange(passing_on_, false))
      result_.flat.statements.push_back({Kind::kDefine, "DEFINE", name, std::move(value), nullptr, line_});
  }

  void translate_assignment(const Statement& statement, const Scope& scope) {
    const Expr target = translate_reference(statement.assigned(), scope, true);
    Expr value = translate(statement.value, scope);
    if (!target) return;
    if (!assigned_.emplace(statement.kind, target->text, statement.kind == Kind::kNext ? scope.process : "")
             .second)
      fail(fmt::format("{} is assigned twice", excerpt(target->text)));
    add(statement, target->text, std::move(value));
  }

  /// Bounds the recursion through expressions, arguments and defines together.
  class Nesting {
   public:
    explicit Nesting(Flattener& owner) : owner_(owner) {
      owner.spend();
      if (++owner.depth_ > 2 * kMaxDepth)
        owner.fail("an argument or a constant is nested too deeply, or refers to itself");
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --owner_.depth_; }

   private:
    Flattener& owner_;
  };

  const std::string& file_;
  std::unordered_map<std::string_view, const Module*> modules_;
  std::deque<Scope> scopes_;
  std::vector<const Module*> open_;
  std::unordered_map<std::string, Symbol> symbols_;
  std::set<std::tuple<Kind, std::string, std::string>> assigned_;  // each process has its own `next`
  Flattening result_;
  std::size_t line_ = 1;
  bool in_psl_ = false;
  bool passing_on_ = false;  // a reference as an argument
  bool uses_missing_argument_ = false;
  std::vector<std::size_t> missing_arguments_;  // in `result_.missing`
  std::size_t work_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Flattening flatten(const Program& program, const std::string& file) { return Flattener(program, file).run(); }

}  // namespace misstep::smv
