#include <array>

#include "misstep/formats/json.hpp"
#include "misstep/report/flaky_cause.hpp"
#include "misstep/report/learning.hpp"

namespace misstep {
namespace {

Json run_json(const Learning& learning, const Run& run) {
  return {{"inputs", learning.input_names.spell(run.inputs)},
          {"outputs", learning.output_names.spell(run.outputs)}};
}

Json growth_json(const Learning& learning, const Growth& growth) {
  return {{"prefix", learning.input_names.spell(growth.prefix)},
          {"loop", learning.input_names.spell(growth.loop)},
          {"undo", learning.input_names.spell(growth.undo)},
          {"replies", learning.output_names.spell(growth.replies)},
          {"states", growth.states}};
}

Json runs_json(const Learning& learning, const Disagreement& runs) {
  return Json::array({run_json(learning, runs.first), run_json(learning, runs.second)});
}

void add_learning(Json& json, const Learning& learning, const std::string& file) {
  if (!file.empty()) json["file"] = file;
  json["states"] = learning.machine.state_count();
  json["exact_up_to"] = learning.exact_up_to ? Json(*learning.exact_up_to) : Json();
  json["resets"] = learning.resets;
  json["inputs"] = learning.inputs;
  json["random_tests"] = learning.random_tests;
  json["hurried"] = learning.hurried;
  json["late_replies"] = learning.late_replies;
  json["outvoted"] = learning.outvoted.size();
  if (!learning.outvoted.empty()) json["first_outvoted"] = runs_json(learning, learning.outvoted.front());
  json["rounds"] = Json::array();
  for (const Learning::Round& round : learning.rounds) {
    json["rounds"].push_back({{"states", round.states}, {"resets", round.resets}, {"inputs", round.inputs}});
  }
  if (const auto& cache = learning.cache) {
    json["cache"] = {{"asked", cache->work}, {"old", cache->recalled}, {"retried", cache->retried}};
  }
  if (const auto& homing = learning.homing) {
    json["homing"] = {{"sequence", learning.input_names.spell(homing->sequence)},
                      {"start_known", homing->start_known}};
  }
  if (learning.flaky) {
    json["flaky"] = runs_json(learning, *learning.flaky);
    json["flaky_cause"] = flaky_cause_json(learning.flaky_cause, learning.input_names);
  }
  if (learning.growth) json["growth"] = growth_json(learning, *learning.growth);
}

Json violation_json(const Violation& violation, const Names& inputs) {
  Json json = {
      {"inputs", inputs.spell(violation.inputs)}, {"observed", violation.observed}, {"rule", violation.rule}};
  if (violation.loop) {
    json["loop"] = {{"start", violation.loop->start}, {"repeats", violation.loop->repeats}};
  } else {
    json["allowed"] = violation.allowed;
    json["others_allowed"] = violation.others_allowed;
  }
  return json;
}

}  // namespace

std::string learning_json(const Learning& learning, bool with_dot, const std::string& file) {
  Json json = {{"verdict", learning.stopped.empty() ? "learned" : "inconclusive"}};
  if (!learning.stopped.empty()) json["reason"] = learning.stopped;
  add_learning(json, learning, file);
  if (with_dot) json["dot"] = learning_dot(learning);
  return json_line(json);
}

std::string check_json(const CheckResult& result, const std::string& file) {
  Json json = {{"verdict", result.violation ? "fail" : result.passed() ? "pass" : "inconclusive"}};
  if (!result.stopped.empty()) json["reason"] = result.stopped;
  json["failure"] =
      result.violation ? violation_json(*result.violation, result.learning.input_names) : Json();
  add_learning(json, result.learning, file);
  json["unseen"] = result.unseen;
  return json_line(json);
}

}  // namespace misstep
