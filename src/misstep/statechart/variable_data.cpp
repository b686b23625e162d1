#include <algorithm>
#include <unordered_map>

#include "misstep/statechart/data_model.hpp"

namespace misstep {
namespace {

Assignment compile_assignment(const Statechart& chart, const Statechart::Action& action) {
  return parse_update(action.name + " = " + action.text, chart.variables, chart.where(action.line)).front();
}

class VariableData final : public DataModel {
 public:
  explicit VariableData(const Statechart& chart) : chart_(chart) {
    for (Id variable = 0; variable < chart.variables.size(); ++variable) {
      const Value value = chart.variables.initial[variable];
      ranges_.push_back({chart.variables.types[variable].boolean, value, value});
    }
  }

  void reset() override { values_ = chart_.variables.initial; }
  void load(const ChartState& state) override { values_ = state.values; }
  void save(ChartState& state) override { state.values = values_; }

  bool holds(const std::string& guard, std::size_t line) override {
    auto found = guards_.find(&guard);
    if (found == guards_.end())
      found = guards_.emplace(&guard, parse_guard(guard, chart_.variables, chart_.where(line))).first;
    return found->second.holds(values_);
  }

  Outcome run(const Statechart::Action& action) override {
    auto found = assignments_.find(&action);
    if (found == assignments_.end())
      found = assignments_.emplace(&action, compile_assignment(chart_, action)).first;
    const Id variable = found->second.variable;
    const Value value = found->second.value.evaluate(values_);
    if (!chart_.variables.types[variable].contains(value))
      return chart_.declared || value == kUndefined ? Outcome::kDisabled : Outcome::kOverflow;
    values_[variable] = value;
    ValueType& range = ranges_[variable];
    range = {range.boolean, std::min(range.low, value), std::max(range.high, value)};
    return Outcome::kDone;
  }

 private:
  const Statechart& chart_;
  std::unordered_map<const std::string*, Expression> guards_;
  std::unordered_map<const Statechart::Action*, Assignment> assignments_;
};

}  // namespace

QueuedEvent DataModel::event_of(const Statechart::Action& action) {
  const bool raised = action.kind == Statechart::Action::Kind::kRaise;
  return {.name = action.text,
          .origin = raised ? QueuedEvent::Origin::kRaised : QueuedEvent::Origin::kSent,
          .id = action.name,
          .delay = action.delay};
}

std::unique_ptr<DataModel> variable_data_model(const Statechart& chart) {
  return std::make_unique<VariableData>(chart);
}

void check_expressions(const Statechart& chart) {
  each_guard(chart, [&](const std::string& guard, std::size_t line) {
    static_cast<void>(parse_guard(guard, chart.variables, chart.where(line)));
  });
  each_action(chart, [&](const Statechart::Action& action) {
    if (action.kind == Statechart::Action::Kind::kAssign) compile_assignment(chart, action);
  });
}

}  // namespace misstep
