#include "misstep/report/models/model_info.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/model/unfolding.hpp"
#include "misstep/spec/expand.hpp"
#include "misstep/statechart/chart_model.hpp"
#include "misstep/statechart/lay_out.hpp"

namespace misstep {
namespace {

constexpr Id kMostConfigurations = 200'000;
constexpr Id kGlance = 1000;  // where reading found no end to them

void add_dead(ModelInfo& info, const Location& where, std::string_view noun, std::string_view from,
              std::string_view to) {
  if (info.signs.size() >= Survey::kMostRemarks) {
    ++info.more_signs;
    return;
  }
  info.signs.push_back(
      {"dead", where, fmt::format("the {} from {} to {} can never be taken", noun, from, to)});
}

void add_dead_edges(ModelInfo& info, const Model& model, const std::vector<bool>& taken) {
  for (Id index = 0; index < model.edges.size(); ++index) {
    const Model::Edge& edge = model.edges[index];
    if (!taken[index])
      add_dead(info, model.where(edge), "edge", model.states[edge.from], model.states[edge.to]);
  }
}

void check_start(ModelInfo& info, const Model& plain) {
  if (!info.model.inputs.empty() && std::ranges::count(plain.edges, plain.initial, &Model::Edge::from) == 0)
    info.signs.push_back({"no_way", plain.where(plain.initial),
                          fmt::format("no arrow can be taken from the start, {}", join(info.active, ","))});
}

void survey_plain(ModelInfo& info, const Model& plain, const Budget& budget) {
  info.survey = survey(plain, budget);
  info.plain_states = plain.states.size();
  check_start(info, plain);
}

void inspect_plain(ModelInfo& info, const Model& model, const Budget& budget) {
  survey_plain(info, model, budget);
  if (info.survey->strongly_connected) return;
  const Outgoing outgoing(model);
  std::vector<bool> taken(model.edges.size());
  std::vector<bool> reached(model.states.size());
  reached[model.initial] = true;
  for (std::vector<State> pending{model.initial}; !pending.empty();) {
    const State state = pending.back();
    pending.pop_back();
    for (const Id edge : outgoing.of(state)) {
      taken[edge] = true;
      const State to = model.edges[edge].to;
      if (!reached[to]) pending.push_back(to);
      reached[to] = true;
    }
  }
  add_dead_edges(info, model, taken);
}

void inspect_extended(ModelInfo& info, const Model& model, const Budget& budget) {
  const Stepper types_checked(model);
  try {
    const Expansion expansion = expand(model, budget, kMostConfigurations);
    survey_plain(info, expansion.model, budget);
    std::vector<bool> taken(model.edges.size());
    for (const Id edge : expansion.edges) taken[edge] = true;
    add_dead_edges(info, model, taken);
  } catch (const InputError& too_large) {
    info.not_surveyed = too_large.what();
  }
}

void inspect_chart(ModelInfo& info, const Statechart& chart, const Budget& budget) {
  Interpreter interpreter(chart);
  const ChartStep start = interpreter.start();
  info.active = interpreter.active_names(start.to);
  const bool endless = needs_interpreter(info.model);
  const ChartLayout layout = lay_out(chart, {.max_states = endless ? kGlance : kMostConfigurations}, budget);
  if (!layout.model.cut_off.empty()) {
    info.not_surveyed = "it has too many configurations to look at each";
    return check_start(info, layout.model);
  }
  survey_plain(info, layout.model, budget);
  std::vector<bool> taken(chart.arrows.size());
  for (const Id arrow : start.arrows) taken[arrow] = true;
  for (const std::vector<Id>& arrows : layout.arrows) {
    for (const Id arrow : arrows) taken[arrow] = true;
  }
  const std::vector<std::string> names = node_names(chart);
  for (Id index = 0; index < chart.arrows.size(); ++index) {
    const Statechart::Arrow& arrow = chart.arrows[index];
    // A parent that is only ever entered by an inner state, or by its history, needs no start.
    if (taken[index] || chart.nodes[arrow.from].kind == Statechart::Node::Kind::kInitial ||
        chart.nodes[arrow.from].is_history())
      continue;
    add_dead(info, chart.where(arrow.line), "arrow", names[arrow.from],
             names[arrow.to.empty() ? arrow.from : arrow.to[0]]);
  }
}

}  // namespace

ModelInfo inspect(Model model, const Budget& budget) {
  ModelInfo info{std::move(model)};
  const Model& drawn = info.model;
  info.active = {drawn.states[drawn.initial]};
  if (drawn.inputs.empty()) {
    const bool silent = !drawn.edges.empty() && drawn.statechart == nullptr;
    info.signs.push_back({"no_inputs", silent ? drawn.where(drawn.edges[0]) : drawn.where(drawn.initial),
                          silent ? "there are no inputs, since an edge without a label is silent; label the "
                                   "edges, or write kind=chart in a DOT graph to name each after its target"
                                 : "there are no inputs, so a test has nothing to send"});
  }
  if (drawn.statechart != nullptr) {
    inspect_chart(info, *drawn.statechart, budget);
    return info;
  }
  std::optional<Model> flat;
  if (drawn.has_modules()) {
    const Hierarchy hierarchy = read_hierarchy(drawn);
    try {
      flat = flatten(hierarchy).model;
    } catch (const InputError& too_large) {
      info.not_surveyed = too_large.what();
      return info;
    }
  }
  const Model& whole = flat ? *flat : drawn;
  info.active = {whole.states[whole.initial]};
  (whole.has_variables() || whole.has_stack() ? inspect_extended : inspect_plain)(info, whole, budget);
  return info;
}

}  // namespace misstep
