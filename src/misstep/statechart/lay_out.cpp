#include "misstep/statechart/lay_out.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/counters.hpp"
#include "misstep/statechart/novelty.hpp"
#include "misstep/statechart/state_tree.hpp"

namespace misstep {
namespace {

/// With so many configurations past the modest bounds, the counters are taken to have none.
constexpr std::size_t kMostImmodestStates = 5'000;

class ChartExplorer {
 public:
  ChartExplorer(const Statechart& chart, const LayoutOptions& options, bool keep_modest)
      : chart_(chart),
        options_(options),
        keep_modest_(keep_modest),
        interpreter_(chart),
        novelty_(chart),
        layout_{empty_model_of(chart)},
        cut_(chart.variables.size()) {
    if (!chart.declared && !chart.javascript) bounds_ = modest_bounds(chart);
    for (Value& bound : bounds_) bound = std::max(bound, options.counter_reach);
  }

  /// Nothing if the counters must be kept modest.
  std::optional<ChartLayout> explore(const Budget& budget) {
    const bool limited = chart_.javascript || !is_sequential(chart_);
    std::size_t effort = 0;
    number(interpreter_.start().to);
    while (!novel_.empty() || !others_.empty()) {
      budget.check();
      std::deque<State>& queue = novel_.empty() ? others_ : novel_;
      const State state = queue.front();
      queue.pop_front();
      for (const Input input : interpreter_.offered(*configurations_[state])) {
        if (!limited || effort < options_.max_effort) {
          effort += effort_of_step(*configurations_[state]);
          add_edges(state, input);
        } else {
          layout_.exhausted = true;
          withhold_for_room(state, input);
        }
      }
      if (!keep_modest_ && immodest_ > 0 && (immodest_ > kMostImmodestStates || full_ || overflowed_))
        return std::nullopt;
    }
    return finish();
  }

 private:
  State number(ChartState state) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(state), static_cast<State>(numbers_.size()));
    if (!is_new) return entry->second;
    configurations_.push_back(&entry->first);
    layout_.withheld.emplace_back();
    (novelty_.add(entry->first) ? novel_ : others_).push_back(entry->second);
    immodest_ += std::size_t{immodest_variable(entry->first) != kNone};
    return entry->second;
  }

  [[nodiscard]] Id immodest_variable(const ChartState& state) const {
    for (Id variable = 0; variable < bounds_.size(); ++variable) {
      if (std::max(state.values[variable], -state.values[variable]) > bounds_[variable]) return variable;
    }
    return kNone;
  }

  void withhold_for_room(State state, Input input) {
    full_ = true;
    layout_.withheld[state].push_back(input);
  }

  void add_edges(State from, Input input) {
    std::vector<ChartStep> steps = interpreter_.step(*configurations_[from], input);
    const ChartStep::Kind kind = steps.front().kind;
    if (kind == ChartStep::Kind::kUndrawn || (steps.front().redundant && !options_.redundant)) return;
    overflowed_ = overflowed_ || kind == ChartStep::Kind::kOverflow;
    if (kind != ChartStep::Kind::kTaken) return layout_.withheld[from].push_back(input);
    for (const ChartStep& step : steps) {
      if (const Id variable = keep_modest_ ? immodest_variable(step.to) : kNone; variable != kNone) {
        cut_[variable] = true;
        return layout_.withheld[from].push_back(input);
      }
      if (numbers_.size() >= options_.max_states && !numbers_.contains(step.to))
        return withhold_for_room(from, input);
    }
    for (ChartStep& step : steps) {
      const State to = number(std::move(step.to));
      layout_.model.edges.push_back(edge_of_step(layout_.model, chart_, from, input, step, to));
      layout_.arrows.push_back(std::move(step.arrows));
    }
  }

  [[nodiscard]] std::string bound() const {
    if (full_) return "the chart within " + counted(numbers_.size(), "configuration");
    std::vector<std::string> ranges;
    for (Id variable = 0; variable < cut_.size(); ++variable) {
      if (!cut_[variable]) continue;
      const auto value = [&](const ChartState* state) { return state->values[variable]; };
      const auto [low, high] = std::ranges::minmax(configurations_, {}, value);
      ranges.push_back(
          fmt::format("{} within {}..{}", chart_.variables.names[variable], value(low), value(high)));
    }
    return ranges.empty() && overflowed_ ? "the counters within what they can hold" : list_some(ranges);
  }

  ChartLayout finish() {
    layout_.model.cut_off = bound();
    layout_.ranges = interpreter_.ranges();
    layout_.configurations.resize(numbers_.size());
    while (!numbers_.empty()) {
      auto entry = numbers_.extract(numbers_.begin());
      layout_.configurations[entry.mapped()] = std::move(entry.key());
    }
    for (const ChartState& state : layout_.configurations) {
      add_configuration(layout_.model, interpreter_.spell(state), state, interpreter_);
      layout_.observed.push_back(interpreter_.observed(state));
    }
    keep_an_end(layout_.model, chart_);
    layout_.configurations.resize(layout_.model.states.size());
    layout_.observed.resize(layout_.model.states.size(), layout_.model.states.all().back());
    layout_.withheld.resize(layout_.model.states.size());
    return std::move(layout_);
  }

  const Statechart& chart_;
  const LayoutOptions& options_;
  bool keep_modest_;
  Interpreter interpreter_;
  Novelty novelty_;
  Values bounds_;
  ChartLayout layout_;
  std::unordered_map<ChartState, State, ChartState::Hash> numbers_;
  std::vector<const ChartState*> configurations_;
  std::deque<State> novel_;
  std::deque<State> others_;
  std::vector<bool> cut_;  // by variable
  std::size_t immodest_ = 0;
  bool full_ = false;
  bool overflowed_ = false;
};

}  // namespace

ChartLayout lay_out(const Statechart& chart, const LayoutOptions& options, const Budget& budget) {
  std::optional<ChartLayout> whole = ChartExplorer(chart, options, false).explore(budget);
  return whole ? std::move(*whole) : *ChartExplorer(chart, options, true).explore(budget);
}

State add_configuration(Model& model, std::string name, const ChartState& state,
                        const Interpreter& interpreter) {
  if (model.states.find(name) != kNone) name += '\'';
  if (model.states.find(name) != kNone) name += std::to_string(model.states.size());
  while (model.states.find(name) != kNone) name += '\'';
  const State added = model.add_state(name, interpreter.chart().nodes[state.active.front()].line);
  model.nodes[added].accepting = interpreter.is_complete(state);
  return added;
}

Model::Edge edge_of_step(Model& model, const Statechart& chart, State from, Input input,
                         const ChartStep& step, State to) {
  return {
      .from = from,
      .to = to,
      .input = input,
      .output = model.has_outputs() ? model.outputs.add(step.output) : kNone,
      .line = static_cast<std::uint32_t>(step.arrows.empty() ? 0 : chart.arrows[step.arrows.front()].line)};
}

Model empty_model_of(const Statechart& chart) {
  return {.file = chart.file,
          .kind = has_outputs(chart) ? Model::Kind::kMealy : Model::Kind::kAcceptor,
          .inputs = chart.inputs};
}

void keep_an_end(Model& model, const Statechart& chart) {
  if (std::ranges::any_of(model.nodes, &Model::Node::accepting) || !StateTree(chart).has_end()) return;
  const auto end = std::ranges::find_if(chart.nodes, &Statechart::Node::ends);
  std::string name = end->name;
  while (model.states.find(name) != kNone) name += '\'';
  const State added = model.add_state(name, end->line);
  model.nodes[added].accepting = true;
}

}  // namespace misstep
