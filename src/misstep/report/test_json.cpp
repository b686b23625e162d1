#include <algorithm>
#include <array>

#include "misstep/formats/json.hpp"
#include "misstep/report/change_text.hpp"
#include "misstep/report/flaky_cause.hpp"
#include "misstep/report/models/difference_report.hpp"
#include "misstep/report/plans/claim_report.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostListedSuspects = 1000;

Json run_json(const TestResult& result, const Run& run) {
  return {{"inputs", result.input_names.spell(run.inputs)}, {"outputs", result.outputs.spell(run.outputs)}};
}

Json failure_json(const TestResult& result) {
  constexpr std::array kLengths = {"as seen", "shrunk", "shortest"};
  const Failure& failure = *result.failure;
  Json json{{"inputs", result.input_names.spell(failure.inputs)},
            {"expected", result.outputs.spell(failure.expected)},
            {"observed", result.outputs.spell(failure.observed)},
            {"length", kLengths[static_cast<std::size_t>(failure.length)]},
            {"confirmed", failure.confirmed},
            {"diagnostics", failure.diagnostics}};
  if (!failure.allowed.empty()) json["allowed"] = result.outputs.spell(failure.allowed);
  return json;
}

void add_diagnosis(Json& json, const TestResult& result) {
  const Diagnosis& diagnosis = result.diagnosis;
  for (std::size_t at = 0; at < diagnosis.witnesses.size(); ++at)
    json["changes"][at]["witness"] = run_json(result, diagnosis.witnesses[at]);
  json["optimal"] = diagnosis.proof.has_value();
  json["lower_bound"] = std::max<Id>(diagnosis.lower_bound, 1);
  if (diagnosis.proof) json.update(claim_json(*diagnosis.proof));
  if (const std::string why = stop_text(diagnosis); !why.empty()) json["stopped"] = why;
  json["differences"] = differences_json(diagnosis.differences);
  if (diagnosis.all_differences_up_to > 0) json["all_differences_up_to"] = diagnosis.all_differences_up_to;
  if (diagnosis.system) json["system_states"] = diagnosis.system->states.size();
}

}  // namespace

std::string test_json(const Model& model, const TestResult& result, const std::string& replay) {
  const Diagnosis& diagnosis = result.diagnosis;
  const Model& changed = diagnosis.model ? *diagnosis.model : model;
  const std::size_t suspects = std::min(diagnosis.suspects.size(), kMostListedSuspects);
  Json json{{"verdict", verdict_name(result.verdict)},
            {"tests", result.tests},
            {"inputs", result.inputs},
            {"passed", result.passed},
            {"late_replies", result.late_replies},
            {"method", result.method},
            {"claim", claim_text(result)},
            {"failure", result.failure ? failure_json(result) : Json()},
            {"suspects", changes_json(changed, std::span(diagnosis.suspects).first(suspects))},
            {"changes", changes_json(changed, diagnosis.changes)}};
  if (result.verdict == Verdict::kPass) {
    if (const Claim* claim = std::get_if<Claim>(&result.grounds)) json.update(claim_json(*claim));
    if (const std::optional<Id> bound = proved_state_bound(result.grounds)) json["state_bound"] = *bound;
  }
  if (!result.cut_off.empty()) json["cut_off"] = result.cut_off;
  if (result.reset_cost) json["reset_cost"] = *result.reset_cost;
  if (result.verdict == Verdict::kFail) add_diagnosis(json, result);
  if (result.disagreement) {
    json["runs"] = Json::array(
        {run_json(result, result.disagreement->first), run_json(result, result.disagreement->second)});
    json["flaky_cause"] = flaky_cause_json(result.flaky_cause, result.input_names);
  }
  if (!replay.empty()) json["replay"] = replay;
  return json_line(json);
}

}  // namespace misstep
