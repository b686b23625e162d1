#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/reduce/reducer.hpp"
#include "misstep/reduce/smv/smv_edit.hpp"
#include "misstep/reduce/smv/smv_mend.hpp"
#include "misstep/reduce/smv/smv_modular_passes.hpp"
#include "misstep/reduce/smv/smv_passes.hpp"

namespace misstep {
namespace {

using smv::Fixed;
using smv::Module;
using Passes = std::vector<Pass<Module>>;

/// How far apart two variables may be declared to be merged. It keeps a round linear in the model.
constexpr std::size_t kSmvVariableReach = 12;

Reducer::Counts counts(const Module& module) {
  const auto variables =
      std::ranges::count(module.statements, smv::Statement::Kind::kVariable, &smv::Statement::kind);
  return {{"statement", module.statements.size()}, {"variable", variables}};
}

Reducer::Counts counts(const smv::Program& program) {
  Reducer::Counts total = counts(Module());
  for (const Module& module : program) {
    const Reducer::Counts own = counts(module);
    for (std::size_t unit = 0; unit < own.size(); ++unit) total[unit].second += own[unit].second;
  }
  return total;
}

/// With `prune`, each candidate also loses what its move left without influence. That saves a test for each
/// such statement, unless the failure is in one of them.
void search(Shrinker<Module>& shrinker, bool prune) {
  const auto tier = [prune](Passes passes) {
    for (Pass<Module>& pass : passes) {
      if (!prune) break;
      pass.apply = [plain = pass.apply](const Module& module, Chunk chunk) {
        const std::optional<Module> moved = plain(module, chunk);
        return moved ? std::optional(smv::pruned(*moved)) : std::nullopt;
      };
    }
    return passes;
  };
  const Passes coarse = tier({smv::fix_variables(Fixed::kLow), smv::fix_variables(Fixed::kHigh),
                              smv::fix_variables(Fixed::kMixed), smv::drop_statements()});
  shrinker.halve(coarse);
  shrinker.halve(tier({smv::inline_defines()}));
  shrinker.halve({smv::shorten_names()});
  shrinker.settle({tier({smv::fix_defines(false), smv::fix_defines(true), smv::inline_defines(),
                         smv::drop_constants(), smv::replace_subexpressions()}),
                   coarse,
                   tier({smv::merge_variables(kSmvVariableReach)}),
                   {smv::shorten_names()}});
}

constexpr std::string_view kStatementUnits = "assignment, constraint or property";

void reduce_flat(Reducer& reducer, Module module) {
  Shrinker<Module> shrinker = reducer.shrinker<Module>(std::move(module), smv::print, smv::weight, counts);
  shrinker.offer("simplify", smv::simplified(shrinker.best()));
  if (reducer.ddmin()) return shrinker.ddmin(smv::fix_variables(Fixed::kHigh));
  const Module pruned = smv::pruned(shrinker.best());
  if (smv::weight(pruned) == smv::weight(shrinker.best()) || shrinker.offer("prune", pruned))
    search(shrinker, true);
  search(shrinker, false);

  if (smv::weight(smv::simplified(shrinker.best())) < smv::weight(shrinker.best())) {
    reducer.budget().note(
        fmt::format("{}: simplifying loses the failure, so an unsimplified expression is left",
                    printable(reducer.name())));
  }
  if (shrinker.is_minimal(smv::drop_statements())) reducer.result().minimal_in = kStatementUnits;
}

/// Returns whether the best model is flat now.
bool try_flattening(Shrinker<smv::Program>& shrinker) {
  if (const auto flat = smv::flattened(shrinker.best())) {
    if (!smv::is_flat(*flat) || !shrinker.offer("flatten", smv::Program{smv::pruned(flat->front())}))
      shrinker.offer("flatten", flat);
  }
  return smv::is_flat(shrinker.best());
}

/// Works on the modules as they are written, since a module with many instances is shorter than they are, and
/// the failure may need it. Stops as soon as the flat model is smaller and fails too: more moves are safe
/// there.
smv::Program reduce_modular(Reducer& reducer, smv::Program program) {
  using smv::in_each_module;
  Shrinker<smv::Program> shrinker =
      reducer.shrinker<smv::Program>(std::move(program), smv::print, smv::program_weight, counts);
  smv::Program simple = shrinker.best();
  for (Module& module : simple) module = smv::simplified(module);
  shrinker.offer("simplify", smv::mended(shrinker.best(), simple));
  if (reducer.ddmin()) {
    shrinker.ddmin(smv::drop_declarations(true));
    return shrinker.best();
  }
  const Pass<smv::Program> statements = in_each_module(smv::drop_statements());
  const std::vector<std::vector<Pass<smv::Program>>> halved{
      {smv::drop_modules(), smv::drop_instances(), smv::drop_processes()},
      {statements, smv::drop_declarations(false), smv::drop_declarations(true)},
      {smv::drop_modules(), smv::drop_instances(), smv::drop_processes(), smv::shorten_components()}};
  const std::vector<Pass<smv::Program>> single{
      smv::narrow_arrays(), in_each_module(smv::inline_defines()), in_each_module(smv::drop_constants()),
      in_each_module(smv::replace_subexpressions()), in_each_module(smv::merge_variables(kSmvVariableReach))};
  for (Weight before{}; before != smv::program_weight(shrinker.best());) {
    before = smv::program_weight(shrinker.best());
    for (const std::vector<Pass<smv::Program>>& passes : halved) {
      if (try_flattening(shrinker)) return shrinker.best();
      shrinker.halve(passes);
    }
    for (const Pass<smv::Program>& pass : single) {
      if (try_flattening(shrinker)) return shrinker.best();
      shrinker.each(pass);
    }
  }
  if (shrinker.is_minimal(statements)) reducer.result().minimal_in = kStatementUnits;
  return shrinker.best();
}

}  // namespace

bool reduce_smv(Reducer& reducer) {
  smv::Program program = smv::parse(reducer.text(), reducer.name());
  if (!reducer.adopt(smv::print(program))) {
    reducer.note_lost_failure("reducing it as text");
    return false;
  }
  if (!smv::is_flat(program)) program = reduce_modular(reducer, std::move(program));
  if (smv::is_flat(program)) reduce_flat(reducer, std::move(program.front()));
  return true;
}

}  // namespace misstep
