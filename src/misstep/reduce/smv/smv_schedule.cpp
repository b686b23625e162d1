#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/reduce/reducer.hpp"
#include "misstep/reduce/smv/smv_edit.hpp"
#include "misstep/reduce/smv/smv_passes.hpp"

namespace misstep {
namespace {

using smv::Fixed;
using smv::Module;
using Passes = std::vector<Pass<Module>>;

/// How far apart two variables may be declared to be merged. It keeps a round linear in the model.
constexpr std::size_t kSmvVariableReach = 12;

Reducer::Counts counts(const Module& module) {
  const auto variables = std::count_if(
      module.statements.begin(), module.statements.end(),
      [](const smv::Statement& statement) { return statement.kind == smv::Statement::Kind::kVariable; });
  return {{"statement", module.statements.size()}, {"variable", variables}};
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

}  // namespace

bool reduce_smv(Reducer& reducer) {
  Module module = smv::parse(reducer.text(), reducer.name());
  if (!reducer.adopt(smv::print(module))) {
    reducer.note_lost_failure("reducing it as text");
    return false;
  }
  Shrinker<Module> shrinker = reducer.shrinker<Module>(std::move(module), smv::print, smv::weight, counts);
  shrinker.offer("simplify", smv::simplified(shrinker.best()));
  if (reducer.ddmin()) {
    shrinker.ddmin(smv::fix_variables(Fixed::kHigh));
    return true;
  }
  const Module pruned = smv::pruned(shrinker.best());
  if (smv::weight(pruned) == smv::weight(shrinker.best()) || shrinker.offer("prune", pruned))
    search(shrinker, true);
  search(shrinker, false);

  if (smv::weight(smv::simplified(shrinker.best())) < smv::weight(shrinker.best())) {
    reducer.budget().note(
        fmt::format("{}: simplifying loses the failure, so an unsimplified expression is left",
                    printable(reducer.name())));
  }
  if (shrinker.is_minimal(smv::drop_statements()))
    reducer.result().minimal_in = "assignment, constraint or property";
  return true;
}

}  // namespace misstep
