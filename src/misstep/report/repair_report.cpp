#include "misstep/report/repair_report.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/change_text.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

std::size_t steps_in(const RecordedRuns& runs) {
  std::size_t steps = 0;
  for (const Run& run : runs.runs) steps += run.inputs.size();
  return steps;
}

// One side of a contradiction: its last steps, up to the one that differs.
std::string contradicting_line(const RecordedRuns& runs, std::size_t run, std::size_t step) {
  constexpr std::size_t kShown = 8;
  const std::size_t hidden = step + 1 - std::min(step + 1, kShown);
  const auto shown = [&](WordView word) { return word.first(step + 1).subspan(hidden); };
  return fmt::format("  {}:{}  {}{}\n", printable(runs.file), runs.lines[run],
                     hidden > 0 ? fmt::format("({} before)  ", counted(hidden, "input")) : "",
                     run_text(runs.inputs.spell(shown(runs.runs[run].inputs)),
                              runs.outputs.spell(shown(runs.runs[run].outputs))));
}

std::string repairs_listing(const Model& model, const ModelRepairs& result) {
  std::string text;
  for (const EdgeChanges& changes : result.repairs) {
    if (!text.empty()) text += "or:\n";
    for (const EdgeChange& change : changes) text += "  " + change_line(model, change) + '\n';
  }
  return result.all_listed ? text + "There is no other least repair.\n" : text;
}

Json contradiction_json(const RecordedRuns& runs, const ConflictingRuns& contradiction) {
  const auto [first, second, step] = contradiction;
  return {
      {"file", runs.file},
      {"lines", {runs.lines[first], runs.lines[second]}},
      {"inputs", runs.inputs.spell(WordView(runs.runs[first].inputs).first(step + 1))},
      {"outputs", runs.outputs.spell(Word{runs.runs[first].outputs[step], runs.runs[second].outputs[step]})}};
}

}  // namespace

std::string repair_reason(const RecordedRuns& runs, const ModelRepairs& result) {
  if (result.contradiction) {
    return fmt::format(
        "The runs on lines {} and {} contradict each other: they answer the same inputs differently at step "
        "{}.",
        runs.lines[result.contradiction->first], runs.lines[result.contradiction->second],
        result.contradiction->step + 1);
  }
  if (result.verdict == RepairVerdict::kImpossible) {
    return fmt::format("Too few states: no machine of {}{} gives these runs. Allow more with --add-states.",
                       counted(result.states, "state"),
                       result.plain ? "" : " with these guards and simple updates");
  }
  if (result.verdict == RepairVerdict::kTooLarge) {
    return fmt::format("It would take {} or more changes, which --max-changes does not allow.",
                       result.lower_bound);
  }
  if (result.optimal()) return "";
  return fmt::format("The search reached a limit, or was interrupted. It would take {} or more changes.",
                     result.lower_bound);
}

std::string repair_text(const Model& model, const RecordedRuns& runs, const ModelRepairs& result) {
  const std::string what =
      fmt::format("{}, {}", counted(runs.runs.size(), "run"), counted(steps_in(runs), "step"));
  if (result.repairs.empty()) {
    const bool unproved = result.verdict == RepairVerdict::kUnproved;
    std::string text = fmt::format(
        "{}. {}\n",
        unproved ? paint(Colour::kYellow, "No repair was found") : paint(Colour::kRed, "No repair exists"),
        repair_reason(runs, result));
    if (const auto& found = result.contradiction) {
      text += contradicting_line(runs, found->first, found->step) +
              contradicting_line(runs, found->second, found->step);
    }
    return text;
  }
  const std::size_t size = result.repairs[0].size();
  if (size == 0)
    return fmt::format("{}: {} gives what was recorded ({}).\n", paint(Colour::kGreen, "No change is needed"),
                       printable(model.file), what);
  return fmt::format("With {}{}, {} gives what was recorded ({}):\n{}{}",
                     paint(Colour::kRed, counted(size, "change")), result.optimal() ? ", and no fewer" : "",
                     printable(model.file), what, repairs_listing(model, result),
                     result.optimal() ? "" : "Fewer may do. " + repair_reason(runs, result) + '\n');
}

std::string repair_json(const Model& model, const RecordedRuns& runs, const ModelRepairs& result) {
  const bool found = !result.repairs.empty();
  Json json{{"size", found ? Json(result.repairs[0].size()) : Json()},
            {"optimal", result.optimal()},
            {"changes", found ? changes_json(model, result.repairs[0]) : Json::array()},
            {"alternatives", Json::array()},
            {"all_listed", result.all_listed},
            {"impossible", result.verdict == RepairVerdict::kImpossible},
            {"runs", runs.runs.size()},
            {"steps", steps_in(runs)}};
  for (std::size_t at = 1; at < result.repairs.size(); ++at)
    json["alternatives"].push_back(changes_json(model, result.repairs[at]));
  if (result.verdict != RepairVerdict::kImpossible) json["lower_bound"] = result.lower_bound;
  if (!result.optimal()) json["reason"] = repair_reason(runs, result);
  if (result.contradiction) json["contradiction"] = contradiction_json(runs, *result.contradiction);
  return json_line(json);
}

}  // namespace misstep
