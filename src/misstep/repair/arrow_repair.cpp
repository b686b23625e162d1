#include "misstep/repair/arrow_repair.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "misstep/fault/suspect_search.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostWrongArrows = 3;
constexpr double kWorkForOneSize = 1e9;  // about ten seconds

void add_inputs_to_chart(Model& model) {
  Statechart chart = *model.statechart;
  for (Input input = chart.inputs.size(); input < model.inputs.size(); ++input)
    chart.stimuli.push_back({{.event = model.inputs[input]}});
  chart.inputs = model.inputs;
  model.statechart = std::make_shared<const Statechart>(std::move(chart));
}

void search_sizes(Mutants& mutants, SuspectSearch& search, bool flat, const RepairOptions& options,
                  RepairsOf<EdgeChange>& result) {
  for (std::size_t size = 1; size <= std::min(options.max_size, kMostWrongArrows); ++size) {
    std::optional<std::vector<Faults>> candidates = search.candidates(size, kWorkForOneSize);
    if (!candidates) return;
    std::erase_if(*candidates, [&](const Faults& faults) {
      return !std::ranges::all_of(faults, [&](const Fault& fault) { return mutants.can_be_drawn(fault); });
    });
    for (const SuspectSearch::Suspect& suspect : search.suspects(*candidates, options.top + 1)) {
      EdgeChanges& changes = result.repairs.emplace_back();
      for (const Fault& fault : suspect.faults) changes.push_back(mutants.change(fault));
    }
    const bool exhaustive = flat || size == 1;
    if (!result.repairs.empty()) {
      if (result.lower_bound == size) result.verdict = RepairVerdict::kOptimal;
      result.all_listed = exhaustive && options.top > 1;
      return;
    }
    if (exhaustive) result.lower_bound = size + 1;
  }
  if (result.lower_bound > options.max_size) result.verdict = RepairVerdict::kTooLarge;
}

}  // namespace

RepairsOf<EdgeChange> least_arrow_repairs(Model model, Id drawn_outputs, const RunTree& runs,
                                          const RepairOptions& options, const Budget& budget) {
  if (model.statechart) add_inputs_to_chart(model);
  // No run has the output of a refusal, so where events are open, only an arrow can give a step.
  const Undrawn undrawn = model.undrawn == Undrawn::kIgnored ? Undrawn::kIgnored : Undrawn::kRefused;
  const std::unique_ptr<Mutants> mutants = mutants_of(model, {.undrawn = undrawn}, model.outputs);
  SuspectSearch search(*mutants, runs, model.outputs,
                       {.drawn_outputs = drawn_outputs, .refusals = model.undrawn == Undrawn::kRefused},
                       budget);
  RepairsOf<EdgeChange> result;
  try {
    if (search.fit({}) != SuspectFit::kNot) return {RepairVerdict::kOptimal, {{}}, 0, options.top > 1};
    result.lower_bound = 1;
    search_sizes(*mutants, search, is_flat(model), options, result);
  } catch (const OutOfBudget&) {
    result.repairs.clear();
  }
  return result;
}

}  // namespace misstep
