#include "misstep/repair/repair_model.hpp"

#include <algorithm>

#include "misstep/fault/mutants.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/repair/arrow_repair.hpp"
#include "misstep/repair/edge_repair.hpp"
#include "misstep/repair/replay.hpp"
#include "misstep/statechart/chart_model.hpp"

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
  Mealy table = to_mealy(plain_model(model));
  for (State state = 0; state < table.state_count() && model.undrawn == Undrawn::kIgnored; ++state) {
    for (Input input = 0; input < table.input_count(); ++input) {
      if (!table.move(state, input).defined())
        table.set(state, input, {model.outputs.find(kIgnoredOutput), state});
    }
  }
  const Repairs found = least_repairs(table, tree, options, budget);
  RepairsOf<EdgeChange> result{found.verdict, {}, found.lower_bound, found.all_listed};
  for (const auto& changes : found.repairs)
    result.repairs.push_back(edge_changes(model, model.outputs, changes));
  return result;
}

// The edges of a chart are its arrows only if it is flat, and only a table knows of events that are ignored.
// Where arrows cannot be mended, edges still may be, unless they leave out some runs of the chart.
RepairsOf<EdgeChange> repairs_of(const Model& model, Id drawn_outputs, const RecordedRuns& runs,
                                 const RunTree& tree, bool deterministic, const RepairOptions& options,
                                 const Budget& budget) {
  const bool plain = deterministic && !model.has_variables() && !model.has_stack();
  const bool edges_suffice =
      !needs_interpreter(model) &&
      (model.undrawn == Undrawn::kOpen || !deterministic || (plain && model.undrawn == Undrawn::kIgnored));
  const bool edges_are_arrows =
      !model.statechart ||
      (is_flat(model) && model.statechart->variables.size() == 0 && !model.statechart->javascript);
  RepairsOf<EdgeChange> by_arrows;
  if (deterministic && !(edges_suffice && edges_are_arrows)) {
    by_arrows = least_arrow_repairs(model, drawn_outputs, tree, options,
                                    budget.at_most(budget.seconds_left() / (edges_suffice ? 2 : 1)));
    if (!by_arrows.repairs.empty()) return by_arrows;
  }
  if (!edges_suffice && (deterministic || !model.cut_off.empty())) return by_arrows;
  return plain ? table_repairs(model, tree, options, budget)
               : least_edge_repairs({model, runs.runs, deterministic}, options, budget);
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
  const Id drawn_outputs = model.outputs.size();
  model.inputs = runs.inputs;
  model.outputs = runs.outputs;
  if (model.undrawn == Undrawn::kIgnored) model.outputs.add(kIgnoredOutput);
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
      repairs_of(model, drawn_outputs, runs, tree, deterministic, options, budget);
  if (result.repairs.size() > options.top) {
    result.repairs.resize(options.top);
    result.all_listed = false;
  }
  return result;
}

}  // namespace misstep
