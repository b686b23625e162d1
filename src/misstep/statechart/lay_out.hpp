#pragma once

#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/model.hpp"
#include "misstep/statechart/interpreter.hpp"

namespace misstep {

/// The configurations of a chart as the states of a plain model. Inputs keep their numbers, and the model
/// does not carry the chart. `model.cut_off` says what bound was needed, if any.
struct ChartLayout {
  Model model;
  std::vector<ChartState> configurations;  ///< by state
  std::vector<std::string> observed;       ///< by state: `Interpreter::observed`
  std::vector<std::vector<Id>> arrows;     ///< by edge: `ChartStep::arrows`
  /// By state, sorted: inputs without an edge that are not undrawn events either, and must stay open. They
  /// lead past the bound, or cannot happen there.
  std::vector<std::vector<Input>> withheld;
  std::vector<ValueType> ranges;  ///< `Interpreter::ranges`
  bool exhausted = false;         ///< `LayoutOptions::max_effort` was spent
};

/// Roughly how long a step from `state` takes. Scripts restore and save all their data.
[[nodiscard]] inline std::size_t effort_of_step(const ChartState& state) {
  return state.data.empty() ? 1 : 20 + state.data.size();
}

struct LayoutOptions {
  Id max_states = 200'000;
  /// The sum of `effort_of_step`. This much takes seconds. A chart with neither regions, history nor scripts
  /// has no such limit.
  std::size_t max_effort = 1'000'000;
  Value counter_reach = 0;  ///< a counter without a bound is followed at least so far from 0
  bool redundant = false;   ///< also give edges to steps that are `ChartStep::redundant`
};

/// Explores `chart`, first where something new happens. Only steps that take an arrow become edges. A counter
/// that has no bound is followed a little past the constants that it meets. Throws `OutOfBudget`.
[[nodiscard]] ChartLayout lay_out(const Statechart& chart, const LayoutOptions& options = {},
                                  const Budget& budget = Budget());

/// Adds a state called `name` to `model`, with primes if that is taken, for the configuration `state`.
State add_configuration(Model& model, std::string name, const ChartState& state,
                        const Interpreter& interpreter);
/// The edge for `step`. Its output is added to `model` if that has outputs.
[[nodiscard]] Model::Edge edge_of_step(Model& model, const Statechart& chart, State from, Input input,
                                       const ChartStep& step, State to);
/// A model with the file, kind and inputs of `chart`, and no states yet.
[[nodiscard]] Model empty_model_of(const Statechart& chart);
/// Where no state is marked, a run may end anywhere. So if `chart` can end, but in no state of `model`, this
/// adds a marked state that nothing reaches.
void keep_an_end(Model& model, const Statechart& chart);

}  // namespace misstep
