#include "misstep/reduce/smv/smv_mend.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "misstep/base/error.hpp"
#include "misstep/formats/nusmv/smv_flatten.hpp"
#include "misstep/formats/nusmv/smv_types.hpp"
#include "misstep/reduce/smv/smv_simplify.hpp"

namespace misstep::smv {
namespace {

using Kind = Statement::Kind;

/// One round of mending.
class Mender {
 public:
  Mender(const Flattening& now, const Meanings& before, bool high) : before_(before), high_(high) {
    for (const Flattening::Missing& missing : now.missing)
      (missing.assigned ? unassignable_ : missing_).insert(missing.use);
  }

  void mend(Program& program) {
    for (Module& module : program) {
      module_ = &module;
      std::vector<Statement> kept;
      for (Statement statement : module.statements) {
        if (mend(statement)) kept.push_back(std::move(statement));
      }
      module.statements = std::move(kept);
    }
    for (const auto& [module, position] : needless_) drop_parameter(program, module, position);
  }

 private:
  /// Returns whether the statement can stay.
  bool mend(Statement& statement) {
    if (statement.assigns() && unassignable_.contains({module_->name, print(statement.assigned())}))
      return false;
    if (statement.target) {
      statement.target = mend_indices(statement.target);
      if (!statement.target) return false;
    }
    if (statement.kind != Kind::kInstance) {
      statement.value = mend(statement.value);
      return statement.value != nullptr;
    }
    std::vector<Expr> arguments = statement.value->parts;
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      if (Expr argument = mend(arguments[position])) {
        arguments[position] = std::move(argument);
      } else {
        needless_.emplace(statement.value->text, position);
      }
    }
    statement.value = with_parts(*statement.value, std::move(arguments));
    return true;
  }

  /// Null if a part of it is missing, and has no constant.
  Expr mend(const Expr& expr) const {
    if (is_reference(*expr)) {
      const Use use{module_->name, print(expr)};
      if (!missing_.contains(use)) return mend_indices(expr);
      if (expr->type == Type::kBoolean) return truth_constant(high_, module_->digits);
      const Meaning meaning = before_.of(use).value_or(Meaning{});
      return high_ ? meaning.high : meaning.low;
    }
    std::vector<Expr> parts = expr->parts;
    for (Expr& part : parts) {
      part = mend(part);
      if (!part) return nullptr;
    }
    return parts == expr->parts ? expr : Simplifier(module_->digits).rebuild(*expr, std::move(parts));
  }

  Expr mend_indices(const Expr& reference) const {
    std::vector<Expr> parts = reference->parts;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      parts[index] = index == 0 ? mend_indices(parts[0]) : mend(parts[index]);
      if (!parts[index]) return nullptr;
    }
    return parts == reference->parts ? reference : with_parts(*reference, std::move(parts));
  }

  const Meanings& before_;
  bool high_;
  const Module* module_ = nullptr;
  std::set<Use> missing_;
  std::set<Use> unassignable_;
  /// Parameters, the last first, so that dropping one renumbers none that is still to go.
  std::set<std::pair<std::string, std::size_t>, std::greater<>> needless_;
};

}  // namespace

void drop_parameter(Program& program, const std::string& module, std::size_t position) {
  const auto offset = static_cast<std::ptrdiff_t>(position);
  for (Module& other : program) {
    if (other.name == module) other.statements.erase(other.statements.begin() + offset);
    for (Statement& statement : other.statements) {
      if (statement.kind != Kind::kInstance || statement.value->text != module) continue;
      std::vector<Expr> arguments = statement.value->parts;
      // Nothing has checked the instances in a module that has none itself.
      if (position < arguments.size()) arguments.erase(arguments.begin() + offset);
      statement.value = with_parts(*statement.value, std::move(arguments));
    }
  }
}

std::optional<Program> mended(const Program& original, Program edited, bool high) {
  const std::string no_file;
  try {
    Flattening now = flatten(edited, no_file);
    if (!now.missing.empty() || now.instantiated.size() < edited.size()) {
      const Flattening before = flatten(original, no_file);
      std::erase_if(edited, [&](const Module& module) {
        return before.instantiated.contains(module.name) && !now.instantiated.contains(module.name);
      });
      const Meanings meanings(before, original.front().digits);
      for (; !now.missing.empty(); now = flatten(edited, no_file)) {
        const std::string unmended = print(edited);
        Mender(now, meanings, high).mend(edited);
        if (print(edited) == unmended) return std::nullopt;
      }
    }
    for (const std::string& value : now.missing_values) {
      edited[root_of(edited)].statements.push_back(
          {Kind::kConstant, "CONSTANTS", value, leaf(Op::kConstant, value, Type::kScalar)});
    }
    return edited;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace misstep::smv
