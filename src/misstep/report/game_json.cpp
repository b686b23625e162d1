#include <array>

#include "misstep/formats/json.hpp"
#include "misstep/report/game_report.hpp"

namespace misstep {
namespace {

/// A reset, and the lack of an output, are null.
Json name_json(const Names& names, Id id) { return id < names.size() ? Json(names[id]) : Json(); }

Json word_json(const Names& names, const Word& word) {
  Json list = Json::array();
  for (const Id id : word) list.push_back(name_json(names, id));
  return list;
}

Json strategy_json(const GameResult& result) {
  if (result.strategy.nodes.empty()) return nullptr;
  if (result.preset()) {
    const LoopingWord lasso = lasso_of(result.strategy);
    return {{"sequence", word_json(result.names.inputs, lasso.once)},
            {"repeat", word_json(result.names.inputs, lasso.repeated)}};
  }
  Json nodes = Json::array();
  for (const Strategy::Node& node : result.strategy.nodes) {
    Json then = Json::object();
    for (const Strategy::Branch& branch : node.branches)
      then[result.names.outputs[branch.output]] = branch.to;
    nodes.push_back({{"input", name_json(result.names.inputs, node.input)},
                     {"wins_on", word_json(result.names.outputs, node.winning)},
                     {"then", then}});
    if (node.otherwise != kNone) nodes.back()["otherwise"] = node.otherwise;
  }
  return {{"nodes", nodes}};
}

Json play_json(const GameResult& result, const Play& play) {
  constexpr std::array kEnds = {"won", "stopped", "out_of_steps", "out_of_time"};
  Json json{
      {"end", kEnds[static_cast<std::size_t>(play.end)]}, {"tests", play.tests}, {"inputs", play.inputs}};
  if (play.end != Play::End::kWon) return json;
  json["failure"] = {{"inputs", word_json(result.names.inputs, play.run.inputs)},
                     {"observed", word_json(play.outputs, play.run.outputs)},
                     {"allowed", word_json(play.outputs, play.allowed)}};
  return json;
}

}  // namespace

std::string game_json(const GameResult& result, const std::optional<Play>& play) {
  Json json{
      {"tester_wins", result.tester_wins},
      {"strategy", strategy_json(result)},
      {"conforms", !result.violation},
      {"witness", result.violation ? word_json(result.names.inputs, result.violation->inputs) : Json()}};
  if (result.rules.horizon) json["probability"] = result.probability;
  if (result.steps) json["steps"] = *result.steps;
  if (result.steps || result.rules.horizon) json["optimal"] = result.optimal;
  if (result.steps && !result.optimal) json["lower_bound"] = result.lower_bound;
  if (!result.steps && result.rules.horizon && !result.optimal) {
    json["lower_bound"] = result.probability;
    json["upper_bound"] = result.upper_bound;
  }
  if (result.chance_per_try) json["chance_per_try"] = *result.chance_per_try;
  if (!result.cut_off.empty()) json["cut_off"] = result.cut_off;
  if (play) json["play"] = play_json(result, *play);
  return json_line(json);
}

}  // namespace misstep
