#include "misstep/statechart/chart_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/chart_inputs.hpp"
#include "misstep/statechart/counters.hpp"
#include "misstep/statechart/guarded_form.hpp"
#include "misstep/statechart/lay_out.hpp"

namespace misstep {
namespace {

// Reading should take a moment, whatever the chart. The first two are beyond the chart's own states.
constexpr Id kMostStatesAsRead = 4'000;
constexpr Id kMostSurveyedStates = 20'000;
constexpr std::size_t kMostEffortOfReading = 50'000;

std::size_t first_assignment_line(const Statechart& chart) {
  std::size_t line = 0;
  each_action(chart, [&](const Statechart::Action& action) {
    if (line == 0 && action.kind == Statechart::Action::Kind::kAssign) line = action.line;
  });
  return line;
}

ChartStep checked_start(const Statechart& chart) {
  if (chart.nodes.size() == 1) throw InputError(chart.where(0), "the chart has no states");
  ChartStep start = Interpreter(chart).start();
  if (start.kind == ChartStep::Kind::kTaken) return start;
  if (start.kind == ChartStep::Kind::kImpossible)
    throw InputError(chart.where(chart.nodes[1].line), "no way leads from the start to a state");
  throw InputError(chart.where(first_assignment_line(chart)), "a variable starts outside its range");
}

/// The values that the variables can take, or else all that they can hold.
std::vector<ValueType> find_ranges(Statechart& chart, std::vector<std::string>& notes) {
  if (chart.declared || std::ranges::all_of(chart.variables.types, &ValueType::boolean))
    return chart.variables.types;
  ChartLayout survey =
      lay_out(chart, {.max_states = kMostSurveyedStates + static_cast<Id>(chart.nodes.size()),
                      .max_effort = kMostEffortOfReading});
  if (survey.model.cut_off.empty()) return std::move(survey.ranges);
  const Location where = chart.where(first_assignment_line(chart));
  if (const std::vector<std::string> idle = drop_idle_variables(chart); !idle.empty()) {
    add_note(notes, where,
             "no guard depends on these variables, so they are not followed: " + list_some(idle));
    return find_ranges(chart, notes);
  }
  chart.unbounded = true;
  return chart.variables.types;
}

std::string declarations(const Variables& variables) {
  std::vector<std::string> parts;
  for (Id variable = 0; variable < variables.size(); ++variable) {
    const ValueType& type = variables.types[variable];
    parts.push_back(fmt::format("{}: {} = {}", variables.names[variable],
                                type.boolean ? "bool" : fmt::format("{}..{}", type.low, type.high),
                                variables.spell(variable, variables.initial[variable])));
  }
  return join(parts, "; ");
}

}  // namespace

Model model_of_statechart(Statechart chart, std::vector<std::string> notes) {
  if (const ChartStep start = checked_start(chart); start.output != kNoOutput) {
    add_note(notes, chart.where(start.arrows.empty() ? 0 : chart.arrows[start.arrows.front()].line),
             "these actions come before the first input, so no test sees them: " + excerpt(start.output));
  }
  if (const std::vector<std::string> inner = find_inputs(chart); !inner.empty())
    add_note(notes, chart.where(0),
             "the chart raises these events itself, so they are not inputs: " + list_some(inner));
  std::vector<ValueType> ranges = find_ranges(chart, notes);

  const auto nodes = static_cast<Id>(chart.nodes.size());
  std::optional<Model> model =
      chart.javascript ? std::nullopt : guarded_form(chart, nodes + kMostStatesAsRead);
  if (model) {
    model->variables =
        declarations({chart.variables.names, std::move(ranges), checked_start(chart).to.values});
    model->variables_line = static_cast<std::uint32_t>(first_assignment_line(chart));
  } else {
    model =
        lay_out(chart, {.max_states = nodes + kMostStatesAsRead, .max_effort = kMostEffortOfReading}).model;
  }
  model->undrawn = chart.rules == Statechart::Rules::kUml ? Undrawn::kOpen : Undrawn::kIgnored;
  model->notes = std::move(notes);
  model->statechart = std::make_shared<const Statechart>(std::move(chart));
  return std::move(*model);
}

void add_note(std::vector<std::string>& notes, const Location& where, std::string_view text) {
  notes.emplace_back(InputError(where, text).what());
}

Model with_modest_ranges(Model model) {
  if (!model.statechart || !model.statechart->unbounded || model.variables.empty()) return model;
  Variables variables = parse_variables(model.variables, {model.file});
  const Values bounds = modest_bounds(*model.statechart);
  const ChartLayout survey = lay_out(*model.statechart, {.max_states = kMostSurveyedStates});
  std::vector<std::string> ranges;
  for (Id variable = 0; variable < variables.size(); ++variable) {
    ValueType& type = variables.types[variable];
    if (type.boolean || type.low == type.high) continue;
    const Value bound = std::min(bounds[variable], type.high);
    const Value start = variables.initial[variable];
    type = {false, std::min(start, survey.ranges[variable].low < 0 ? -bound : 0), std::max(start, bound)};
    ranges.push_back(fmt::format("{} within {}..{}", variables.names[variable], type.low, type.high));
  }
  model.variables = declarations(variables);
  model.cut_off = list_some(ranges);
  return model;
}

bool needs_interpreter(const Model& model) {
  return model.statechart && (model.statechart->unbounded || !model.cut_off.empty());
}

}  // namespace misstep
