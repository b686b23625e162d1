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
};

struct LayoutOptions {
  Id max_states = 200'000;
  bool redundant = false;  ///< also give edges to steps that are `ChartStep::redundant`
};

/// Explores `chart` breadth first. Only steps that take an arrow become edges. A counter that has no bound is
/// followed a little past the constants that it meets. Throws `OutOfBudget`.
[[nodiscard]] ChartLayout lay_out(const Statechart& chart, const LayoutOptions& options = {},
                                  const Budget& budget = Budget());

}  // namespace misstep
