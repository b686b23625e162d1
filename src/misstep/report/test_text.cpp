#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"
#include "misstep/report/change_text.hpp"
#include "misstep/report/page.hpp"
#include "misstep/report/run_text.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostSuspects = 5;

std::string steps(const Model& model, const TestResult& result, WordView inputs, WordView outputs) {
  return run_ending(model.inputs.spell(inputs), result.outputs.spell(outputs));
}

std::string totals(const TestResult& result) {
  return counted(result.tests, "test") + ", " + counted(result.inputs, "input");
}

void add_failure(Page& page, const Model& model, const TestResult& result) {
  const Failure& failure = *result.failure;
  const Word allowed = failure.allowed.empty() ? Word{failure.expected.back()} : failure.allowed;
  page.line(fmt::format("{}       (the model says: {} / {})",
                        steps(model, result, failure.inputs, failure.observed),
                        model.inputs[failure.inputs.back()], join(result.outputs.spell(allowed), " or ")));
}

void add_diagnosis(Page& page, const Model& model, const TestResult& result) {
  const Diagnosis& diagnosis = result.diagnosis;
  const bool proved = diagnosis.proved_for_states > 0;
  const Colour colour = proved ? Colour::kBold : Colour::kYellow;
  const char* const word = proved ? "CAUSE" : "SUSPECT";
  const auto [drawn, suspects, changes] = named_diagnosis(model, result);
  if (!suspects.empty()) {
    page.heading(colour, word, change_line(drawn, suspects[0]));
    for (std::size_t at = 1; at < std::min(suspects.size(), kMostSuspects); ++at) {
      page.line("or " + change_line(drawn, suspects[at]));
    }
    if (diagnosis.suspects.size() > kMostSuspects)
      page.line(fmt::format("or {} more", diagnosis.suspects.size() - kMostSuspects));
  } else if (!changes.empty()) {
    page.heading(colour, word,
                 fmt::format("No single change accounts for it. These {} do, and no fewer:", changes.size()));
    for (const EdgeChange& change : changes) page.line(change_line(drawn, change));
  } else if (diagnosis.lower_bound > 0) {
    page.line("No single change to the model accounts for it.");
  }
  if (proved) {
    page.line(fmt::format("Changed so, the model passes its own suite, which is complete for up to {}.",
                          counted(diagnosis.proved_for_states, "state")));
  } else if (!diagnosis.stopped.empty()) {
    page.line(fmt::format("No cause is proved: {}.", diagnosis.stopped));
  }
}

void add_fail(Page& page, const Model& model, const TestResult& result) {
  constexpr std::array kLengths = {"The", "A shrunk", "Shortest"};
  page.heading(Colour::kRed, "FAIL",
               fmt::format("after {}. {} input that shows it:", counted(result.passed + 1, "test"),
                           kLengths[static_cast<std::size_t>(result.failure->length)]));
  add_failure(page, model, result);
  if (!result.claim.empty()) page.line(result.claim);
  add_diagnosis(page, model, result);
  if (const std::string_view diagnostics = trim(result.failure->diagnostics); !diagnostics.empty()) {
    page.heading(Colour::kFaint, "SYSTEM", "on that run:");
    page.line(diagnostics);
  }
}

void add_inconclusive(Page& page, const Model& model, const TestResult& result) {
  page.heading(Colour::kYellow, "INCONCLUSIVE", fmt::format("after {}:", totals(result)));
  page.line(result.claim);
  if (result.failure) add_failure(page, model, result);
  if (!result.disagreement) return;
  page.line("once:  " +
            steps(model, result, result.disagreement->first.inputs, result.disagreement->first.outputs));
  page.line("then:  " +
            steps(model, result, result.disagreement->second.inputs, result.disagreement->second.outputs));
}

}  // namespace

const char* verdict_name(Verdict verdict) {
  return verdict == Verdict::kPass ? "pass" : verdict == Verdict::kFail ? "fail" : "inconclusive";
}

NamedDiagnosis named_diagnosis(const Model& model, const TestResult& result) {
  const Diagnosis& diagnosis = result.diagnosis;
  if (diagnosis.drawn) {
    const EdgeChanges& changes = diagnosis.drawn_changes;
    return {*diagnosis.drawn, changes.size() == 1 ? changes : EdgeChanges(), changes};
  }
  const std::size_t suspects = std::min(diagnosis.suspects.size(), NamedDiagnosis::kMostSuspects);
  return {model, edge_changes(model, result.outputs, std::span(diagnosis.suspects).first(suspects)),
          edge_changes(model, result.outputs, diagnosis.changes)};
}

std::string test_text(const Model& model, const TestResult& result, const std::string& replay) {
  Page page;
  if (result.verdict == Verdict::kPass) {
    page.heading(Colour::kGreen, "PASS", fmt::format("{} ({}).", totals(result), printable(result.method)));
    page.line(result.claim);
    if (result.reset_cost) {
      page.line(
          fmt::format("A reset took as long as {0:.0f} inputs; --reset-cost {0:.0f} fits the suite to that.",
                      *result.reset_cost));
    }
  } else if (result.verdict == Verdict::kSharePassed) {
    page.heading(Colour::kYellow, "PART", totals(result) + '.');
    page.line(result.claim);
  } else if (result.verdict == Verdict::kFail) {
    add_fail(page, model, result);
  } else {
    add_inconclusive(page, model, result);
  }
  if (!replay.empty()) page.heading(Colour::kFaint, "AGAIN", replay);
  return page.text();
}

}  // namespace misstep
