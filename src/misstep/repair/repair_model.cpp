#include "misstep/repair/repair_model.hpp"

#include <algorithm>

#include "misstep/repair/edge_repair.hpp"
#include "misstep/repair/replay.hpp"

namespace misstep {
namespace {

std::optional<ConflictingRuns> fill_tree(RunTree& tree, const std::vector<Run>& runs) {
  for (std::size_t second = 0; second < runs.size(); ++second) {
    const std::optional<Run> earlier = tree.add(runs[second].inputs, runs[second].outputs);
    if (!earlier) continue;
    const auto first = std::ranges::find_if(runs, [&](const Run& run) {
      return std::ranges::mismatch(earlier->inputs, run.inputs).in1 == earlier->inputs.end();
    });
    return ConflictingRuns{static_cast<std::size_t>(first - runs.begin()), second,
                           earlier->inputs.size() - 1};
  }
  return std::nullopt;
}

RepairsOf<EdgeChange> table_repairs(const Model& model, const RunTree& tree, const RepairOptions& options,
                                    const Budget& budget) {
  const Repairs found = least_repairs(to_mealy(model), tree, options, budget);
  RepairsOf<EdgeChange> result{found.verdict, {}, found.lower_bound, found.all_listed};
  for (const auto& changes : found.repairs)
    result.repairs.push_back(edge_changes(model, model.outputs, changes));
  return result;
}

}  // namespace

ModelRepairs repair_model(Model model, const RecordedRuns& runs, const RepairOptions& options,
                          const Budget& budget) {
  if (!model.has_outputs()) {
    throw InputError(
        {model.file},
        "this model has no outputs, so it cannot give runs; label its edges \"input / output\", or "
        "use explain for traces of events");
  }
  model.inputs = runs.inputs;
  model.outputs = runs.outputs;
  const bool extended = model.has_variables() || model.has_stack();
  const bool deterministic = extended ? !has_choices(Stepper(model)) : is_deterministic(model);
  RunTree tree(runs.inputs.size());
  ModelRepairs result{.contradiction = deterministic ? fill_tree(tree, runs.runs) : std::nullopt,
                      .plain = deterministic && !extended,
                      .states = model.states.size() + options.add_states};
  if (result.contradiction) {
    result.verdict = RepairVerdict::kImpossible;
    return result;
  }
  static_cast<RepairsOf<EdgeChange>&>(result) =
      result.plain ? table_repairs(model, tree, options, budget)
                   : least_edge_repairs({model, runs.runs, deterministic}, options, budget);
  if (result.repairs.size() > options.top) {
    result.repairs.resize(options.top);
    result.all_listed = false;
  }
  return result;
}

}  // namespace misstep
