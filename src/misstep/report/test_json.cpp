#include <array>

#include "misstep/formats/json.hpp"
#include "misstep/report/change_text.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep {
namespace {

Json failure_json(const Model& model, const TestResult& result) {
  constexpr std::array kLengths = {"as seen", "shrunk", "shortest"};
  const Failure& failure = *result.failure;
  Json json{{"inputs", model.inputs.spell(failure.inputs)},
            {"expected", result.outputs.spell(failure.expected)},
            {"observed", result.outputs.spell(failure.observed)},
            {"length", kLengths[static_cast<std::size_t>(failure.length)]},
            {"confirmed", failure.confirmed},
            {"diagnostics", failure.diagnostics}};
  if (!failure.allowed.empty()) json["allowed"] = result.outputs.spell(failure.allowed);
  return json;
}

}  // namespace

std::string test_json(const Model& model, const TestResult& result, const std::string& replay) {
  const Diagnosis& diagnosis = result.diagnosis;
  const auto [drawn, suspects, changes] = named_diagnosis(model, result);
  Json json{{"verdict", verdict_name(result.verdict)},
            {"tests", result.tests},
            {"inputs", result.inputs},
            {"passed", result.passed},
            {"method", result.method},
            {"claim", result.claim},
            {"failure", result.failure ? failure_json(model, result) : Json()},
            {"suspects", changes_json(drawn, suspects)},
            {"changes", changes_json(drawn, changes)}};
  if (result.state_bound) json["state_bound"] = *result.state_bound;
  if (result.reset_cost) json["reset_cost"] = *result.reset_cost;
  if (result.verdict == Verdict::kFail) {
    json["optimal"] = diagnosis.proved_for_states > 0;
    json["lower_bound"] = std::max<Id>(diagnosis.lower_bound, 1);
    if (diagnosis.proved_for_states > 0) json["state_bound"] = diagnosis.proved_for_states;
    if (!diagnosis.stopped.empty()) json["stopped"] = diagnosis.stopped;
  }
  if (result.disagreement) {
    for (const Run& run : {result.disagreement->first, result.disagreement->second}) {
      json["runs"].push_back(
          {{"inputs", model.inputs.spell(run.inputs)}, {"outputs", result.outputs.spell(run.outputs)}});
    }
  }
  if (!replay.empty()) json["replay"] = replay;
  return json_line(json);
}

}  // namespace misstep
