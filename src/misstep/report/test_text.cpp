#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"
#include "misstep/report/change_text.hpp"
#include "misstep/report/flaky_cause.hpp"
#include "misstep/report/models/difference_report.hpp"
#include "misstep/report/page.hpp"
#include "misstep/report/plans/claim_report.hpp"
#include "misstep/report/run_text.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostSuspects = 5;
const std::array<std::string, 2> kSides{"the model", "the system"};

std::string steps(const TestResult& result, WordView inputs, WordView outputs) {
  return run_ending(result.input_names.spell(inputs), result.outputs.spell(outputs));
}

std::string totals(const TestResult& result) {
  return counted(result.tests, "test") + ", " + counted(result.inputs, "input");
}

void add_run(Page& page, const TestResult& result) {
  const Failure& failure = *result.failure;
  const Word allowed = failure.allowed.empty() ? Word{failure.expected.back()} : failure.allowed;
  page.line(fmt::format("{}       (the model says: {} / {})", steps(result, failure.inputs, failure.observed),
                        result.input_names[failure.inputs.back()],
                        join(result.outputs.spell(allowed), " or ")));
}

void add_failure(Page& page, const TestResult& result) {
  constexpr std::array kLengths = {"The", "A shrunk", "Shortest"};
  page.heading(Colour::kRed, "FAIL",
               fmt::format("after {}. {} input that shows it:", counted(result.passed + 1, "test"),
                           kLengths[static_cast<std::size_t>(result.failure->length)]));
  add_run(page, result);
}

// One change speaks for itself, whatever it leads to.
void add_differences(Page& page, const Diagnosis& diagnosis) {
  const std::size_t count = diagnosis.differences.found.size();
  if (!diagnosis.suspects.empty() || (count < 2 && !diagnosis.system)) return;
  page.heading(Colour::kBold, "DIFFS",
               diagnosis.all_differences_up_to > 0
                   ? fmt::format("A run can first depart in {}, and in no other if the system has up to {}:",
                                 counted(count, "way"), counted(diagnosis.all_differences_up_to, "state"))
                   : fmt::format("Runs first departed in {}; there may be more:", counted(count, "way")));
  page.line(trim(differences_table(diagnosis.differences, kSides)));
}

void add_cause(Page& page, const TestResult& result) {
  const Diagnosis& diagnosis = result.diagnosis;
  const Colour colour = diagnosis.proof ? Colour::kBold : Colour::kYellow;
  const char* const word = diagnosis.proof ? "CAUSE" : "SUSPECT";
  const EdgeChanges& suspects = diagnosis.suspects;
  if (!suspects.empty()) {
    page.heading(colour, word, change_line(*diagnosis.model, suspects[0]));
    for (std::size_t at = 1; at < std::min(suspects.size(), kMostSuspects); ++at)
      page.line("or " + change_line(*diagnosis.model, suspects[at]));
    if (suspects.size() > kMostSuspects)
      page.line(fmt::format("or {} more", suspects.size() - kMostSuspects));
  } else if (const std::size_t count = diagnosis.changes.size(); count > 0) {
    page.heading(colour, word,
                 fmt::format("No single change accounts for it. These {} do{}:", count,
                             diagnosis.lower_bound >= count ? ", and no fewer" : ""));
    for (std::size_t at = 0; at < count; ++at) {
      page.line(change_line(*diagnosis.model, diagnosis.changes[at]));
      if (at < diagnosis.witnesses.size())
        page.line("  shown by  " +
                  steps(result, diagnosis.witnesses[at].inputs, diagnosis.witnesses[at].outputs));
    }
  } else if (diagnosis.system) {
    page.line(fmt::format(
        "No few changes account for it: it takes at least {}. The system was learned, and has {}; "
        "-o writes its model.",
        diagnosis.lower_bound, counted(diagnosis.system->states.size(), "state")));
  } else if (diagnosis.lower_bound > 1) {
    page.line("No single change to the model accounts for it.");
  }
  if (diagnosis.proof) {
    page.line(
        fmt::format("Changed so, the model passes its own suite, which {}.", claim_phrase(*diagnosis.proof)));
    if (diagnosis.proof->kind != ClaimKind::kComplete ||
        (diagnosis.proof->mutants.on_undrawn_events > 0 && !result.machine->table().complete()))
      page.line("That assumes that a wrong state ignores or refuses the events that it does not draw.");
  } else if (!diagnosis.system || diagnosis.stop != Diagnosis::Stop::kTooManyChanges) {
    if (const std::string why = stop_text(diagnosis); !why.empty())
      page.line("No cause is proved: " + why + '.');
  }
}

void add_diagnosis_lines(Page& page, const TestResult& result) {
  if (const std::string claim = claim_text(result); !claim.empty()) page.line(claim);
  add_differences(page, result.diagnosis);
  add_cause(page, result);
  if (const std::string_view diagnostics = trim(result.failure->diagnostics); !diagnostics.empty()) {
    page.heading(Colour::kFaint, "SYSTEM", "on that run:");
    page.line(diagnostics);
  }
}

void add_inconclusive(Page& page, const TestResult& result) {
  page.heading(Colour::kYellow, "INCONCLUSIVE", fmt::format("after {}:", totals(result)));
  page.line(claim_text(result));
  if (result.failure) add_run(page, result);
  if (!result.disagreement) return;
  const auto& [once, then] = *result.disagreement;
  page.line("once:  " + steps(result, once.inputs, once.outputs));
  page.line("then:  " + steps(result, then.inputs, then.outputs));
  page.line(flaky_cause_text(result.flaky_cause, result.input_names));
}

}  // namespace

const char* verdict_name(Verdict verdict) {
  return verdict == Verdict::kPass ? "pass" : verdict == Verdict::kFail ? "fail" : "inconclusive";
}

std::string failure_text(const TestResult& result) {
  Page page;
  add_failure(page, result);
  return page.text();
}

std::string text_after_failure(const Model& model, const TestResult& result, WordView shown,
                               const std::string& replay) {
  Page page;
  if (result.verdict != Verdict::kFail)
    page.line("That FAIL is taken back, because of what later runs showed.");
  if (result.verdict != Verdict::kFail || !std::ranges::equal(result.failure->inputs, shown))
    return page.text() + test_text(model, result, replay);
  if (result.failure->length == Failure::Length::kShortest)
    page.line("Shortest input that shows it: the one above.");
  add_diagnosis_lines(page, result);
  if (!replay.empty()) page.heading(Colour::kFaint, "AGAIN", replay);
  return page.text();
}

std::vector<Finding> test_findings(const TestResult& result) {
  return difference_findings(result.diagnosis.differences, kSides);
}

std::string test_text(const Model& /*model*/, const TestResult& result, const std::string& replay) {
  Page page;
  if (result.verdict == Verdict::kPass) {
    page.heading(Colour::kGreen, "PASS", fmt::format("{} ({}).", totals(result), printable(result.method)));
    page.line(claim_text(result));
    if (result.reset_cost) {
      page.line(
          fmt::format("A reset took as long as {0:.0f} inputs; --reset-cost {0:.0f} fits the suite to that.",
                      *result.reset_cost));
    }
  } else if (result.verdict == Verdict::kSharePassed) {
    page.heading(Colour::kYellow, "PART", totals(result) + '.');
    page.line(claim_text(result));
  } else if (result.verdict == Verdict::kFail) {
    add_failure(page, result);
    add_diagnosis_lines(page, result);
  } else {
    add_inconclusive(page, result);
  }
  if (!replay.empty()) page.heading(Colour::kFaint, "AGAIN", replay);
  return page.text();
}

}  // namespace misstep
