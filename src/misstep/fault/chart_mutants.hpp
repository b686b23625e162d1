#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/fault/chart_faults.hpp"
#include "misstep/statechart/interpreter.hpp"

namespace misstep {

/// The mutants of a statechart. A step on which no fault bears is the chart's own, and is interpreted once
/// for all of them. Any other runs in an edited copy of the chart.
class ChartMutants final : public Mutants {
 public:
  /// `drawn` has a statechart, and must outlive this.
  ChartMutants(const Model& drawn, const MachineOptions& options, Names outputs);

  [[nodiscard]] Id arrow_count() const override { return faults_.arrow_count(); }
  [[nodiscard]] Id start(FaultView faults) override;
  [[nodiscard]] Step step(FaultView faults, Id configuration, Input input) override;
  [[nodiscard]] Word states(Id configuration) const override {
    return configurations_[configuration]->active;
  }
  [[nodiscard]] Faults local_faults(Id arrow, Scope scope) override { return faults_.local(arrow, scope); }
  [[nodiscard]] Faults global_faults() override { return faults_.global(); }
  [[nodiscard]] Faults output_faults(FaultView faults, Id configuration, Input input, Output wanted) override;
  [[nodiscard]] bool removes_arrow(const Fault& fault) const override { return faults_.removes_arrow(fault); }
  [[nodiscard]] bool is_unusual(const Fault& fault) const override;
  [[nodiscard]] bool can_be_drawn(const Fault& fault) const override;
  [[nodiscard]] EdgeChange change(const Fault& fault) const override;

 private:
  // The chart with all parts of some faults but their targets, which are set for each step.
  struct Copy {
    Statechart chart;
    Word added;  // the numbers that the faults give to the arrows beyond the chart's
    std::optional<Interpreter> interpreter;
  };

  [[nodiscard]] Id number(ChartState state);
  [[nodiscard]] Copy& copy_with(FaultView faults);
  [[nodiscard]] ChartStep interpret(FaultView faults, Id configuration, Input input);
  [[nodiscard]] Word bearing_on(const ChartStep& step, Id configuration, Input input) const;
  [[nodiscard]] Step new_step(FaultView faults, Id configuration, Input input);

  const Model& model_;
  const Statechart& chart_;
  bool has_outputs_;
  bool has_regions_;
  std::vector<Word> leaving_;  // by node
  Interpreter interpreter_;
  ChartFaults faults_;
  std::unordered_map<ChartState, Id, ChartState::Hash> numbers_;
  std::vector<const ChartState*> configurations_;
  std::map<Faults, Copy> copies_;
  WordTable keys_;  // of `steps_`: a configuration, an input and faults
  std::vector<Step> steps_;
  Word key_;
};

}  // namespace misstep
