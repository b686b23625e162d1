#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "misstep/base/text.hpp"
#include "misstep/cover/scenarios.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/formats/mscgen.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/report/cover_report.hpp"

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

std::vector<std::string> element_lines(const Names& names) {
  std::vector<std::string> lines;
  for (const std::string& name : names.all()) {
    lines.push_back(fmt::format("{{\"currentElementName\":{}}}\n", trim(json_line(name))));
  }
  return lines;
}

}  // namespace

std::string cover_json(const Cover& cover, bool with_runs) {
  Json json;
  json["tests"] = cover.test_count;
  json["inputs"] = cover.inputs;
  json["optimal"] = cover.optimal;
  if (!cover.optimal) add_bounds(cover, json);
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
  const std::vector<std::string> vertices = element_lines(model.states);
  const std::vector<std::string> edges = element_lines(model.inputs);
  std::size_t number = 0;
  for (const Word& test : cover.tests) {
    const std::string& first = vertices[model.initial];
    sink(cover.tests.size() == 1 ? first : merged(first, fmt::format("{{\"test\":{}}}\n", ++number)));
    for (const Id index : test) {
      const Model::Edge& edge = model.edges[index];
      if (edge.input != kNone) sink(edges[edge.input]);
      sink(vertices[edge.to]);
    }
  }
}

}  // namespace misstep
