#include "misstep/cover/scenarios.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/mscgen.hpp"

namespace misstep {

Scenarios::Scenarios(const Model& model) : model_(model), chart_of_text_(model.texts.size(), kNone) {
  for (State state = 0; state < model.states.size(); ++state) {
    const Id name = model.nodes[state].chart;
    if (name == kNone || chart_of_text_[name] != kNone) continue;
    const std::string file = path_beside(model.file, model.texts[name]);
    if (access(file.c_str(), F_OK) != 0) {
      throw InputError(model.where(state), "there is no chart file " + printable(file));
    }
    chart_of_text_[name] = static_cast<Id>(charts_.size());
    charts_.push_back(read_mscgen(read_text(file), file));
  }
}

Chart Scenarios::chart_of(WordView edges) const {
  Chart combined;
  std::size_t arcs = 0;
  const auto enter = [&](State state) {
    if (model_.nodes[state].chart == kNone) return;
    const Chart& chart = charts_[chart_of_text_[model_.nodes[state].chart]];
    for (const Chart::Row& row : chart.rows) arcs += row.arcs.size();
    if (arcs > kMaxChartArcs) {
      throw InputError(
          model_.where(state),
          fmt::format("here the chart of a test passes {} arcs; split the tests with `max_length`",
                      grouped(kMaxChartArcs)));
    }
    append_chart(combined, chart, model_.states[state]);
  };
  enter(model_.initial);
  for (const Id edge : edges) enter(model_.edges[edge].to);
  if (!combined.rows.empty()) return combined;

  for (const Chart& chart : charts_)
    append_chart(combined, {.entities = chart.entities, .entity_attributes = chart.entity_attributes}, "");
  combined.rows.emplace_back();
  return combined;
}

}  // namespace misstep
