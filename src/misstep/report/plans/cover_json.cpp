#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/cover/scenarios.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/formats/mscgen.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/report/plans/cover_report.hpp"

namespace misstep {
namespace {

Json amount_json(double amount) {
  return amount < 1e18 && std::trunc(amount) == amount ? Json(static_cast<std::uint64_t>(amount))
                                                       : Json(amount);
}

Json gaps_json(const std::vector<Gap>& gaps) {
  Json list = Json::array();
  for (const Gap& gap : gaps) {
    Json& item = list.emplace_back();
    item["file"] = gap.where.file;
    item["line"] = std::max<std::size_t>(gap.where.line, 1);
    item["state"] = gap.state;
    if (gap.input) item["input"] = *gap.input;
    if (gap.to) item["to"] = *gap.to;
    if (gap.condition) {
      item["condition"] = *gap.condition;
      item["value"] = gap.value;
    }
    item["reason"] = reason_text(gap);
  }
  return list;
}

void add_bounds(const Cover& cover, Json& json) {
  const bool priced_resets = cover.options.reset_cost.has_value();
  const bool fewest = !priced_resets && cover.least_tests >= cover.test_count;
  const bool of_cost = priced_resets || (fewest && cover.options.criterion == Criterion::kStates);
  json["lower_bound"] = of_cost ? amount_json(cover.least_cost) : Json(cover.least_tests);
  json["lower_bound_of"] = of_cost ? "cost" : "tests";
  if (!priced_resets) json["fewest_tests"] = fewest;
  if (priced_resets || fewest) json["least_cost"] = amount_json(cover.least_cost);
}

Json chart_json(const Chart& chart) {
  Json json;
  json["chart"] = write_mscgen(chart);
  Json& events = json["events"] = Json::array();
  for (const ChartEvent& event : events_of(chart)) {
    Json& item = events.emplace_back();
    item["entity"] = chart.entities[event.entity];
    item[event.sends ? "sends" : "receives"] = event.label;
    item[event.sends ? "to" : "from"] = chart.entities[event.peer];
    if (event.lost) item["lost"] = true;
    item["after"] = event.after;
  }
  return json;
}

// The fields of two lines of JSON, as one object.
std::string merged(std::string first, std::string_view second) {
  first.resize(first.rfind('}'));
  return first.append(",").append(second.substr(1));
}

std::string element_line(std::string_view name) {
  return fmt::format("{{\"currentElementName\":{}}}\n", trim(json_line(name)));
}

// GraphWalker's "Start" is no vertex: a walk begins with the edge that leaves it.
bool starts_at_an_edge(const Model& model) {
  return import::vertex_name(model.states[model.initial]) == "Start" &&
         std::none_of(model.edges.begin(), model.edges.end(),
                      [&](const Model::Edge& edge) { return edge.to == model.initial; });
}

}  // namespace

std::string cover_json(const Cover& cover, bool with_runs) {
  Json json;
  json["tests"] = cover.test_count;
  json["inputs"] = cover.inputs;
  json["optimal"] = cover.optimal;
  if (!cover.optimal) add_bounds(cover, json);
  if (!cover.cut_off.empty()) json["cut_off"] = cover.cut_off;
  json["uncoverable"] = gaps_json(cover.uncoverable);
  if (!cover.options.count_only || !cover.not_reached.empty())
    json["not_reached"] = gaps_json(cover.not_reached);
  if (cover.options.count_only) return json_line(json);

  json["cost"] = amount_json(cover.cost());
  json["goals"] = cover.goals;
  if (cover.configurations > 0) json["configurations"] = cover.configurations;
  if (!with_runs) return json_line(json);
  std::string runs = "{\"runs\":[";
  write_tests_jsonl(
      cover, [&](std::string_view line) { runs.append(runs.ends_with('[') ? "" : ",").append(trim(line)); });
  return merged(json_line(json), runs + "]}\n");
}

void write_tests_jsonl(const Cover& cover, const TextSink& sink) {
  const RunWriter writer(cover.model.inputs, cover.model.outputs);
  const Scenarios scenarios(cover.model);
  const bool has_charts = cover.model.has_charts();
  for (const Word& test : cover.tests) {
    const Run run = run_of(cover, test);
    const std::string line = writer.line(run.inputs, run.outputs);
    sink(has_charts ? merged(line, json_line(chart_json(scenarios.chart_of(test)))) : line);
  }
}

void write_tests_graphwalker(const Cover& cover, const TextSink& sink) {
  const Model& model = cover.model;
  const bool starts_at_edge = starts_at_an_edge(model);
  std::size_t number = 0;
  for (const Word& test : cover.tests) {
    bool numbered = cover.tests.size() == 1;
    const auto write = [&](std::string_view name) {
      sink(std::exchange(numbered, true)
               ? element_line(name)
               : merged(element_line(name), fmt::format("{{\"test\":{}}}\n", ++number)));
    };
    if (!starts_at_edge || test.empty()) write(import::vertex_name(model.states[model.initial]));
    for (const Id index : test) {
      const Model::Edge& edge = model.edges[index];
      write(edge.input == kNone ? std::string_view() : model.inputs[edge.input]);
      write(import::vertex_name(model.states[edge.to]));
    }
  }
}

}  // namespace misstep
