// What a result of `test` proves, and what it does not, in sentences.

#include <fmt/core.h>

#include <variant>

#include "misstep/base/text.hpp"
#include "misstep/report/plans/claim_report.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep {
namespace {

using Sentences = std::vector<std::string>;

std::string transition_text(const NamedTransition& step) {
  return fmt::format("{}:{}  {} --{}--> {}", step.where.file, step.where.line, step.from, step.input,
                     step.to);
}

void add_list(Sentences& lines, std::string_view heading, const std::vector<std::string>& names) {
  if (!names.empty()) lines.push_back(fmt::format("{}: {}.", heading, list_some(names)));
}

struct PassSentences {
  bool no_reset;

  Sentences operator()(const GivenTests& /*tests*/) const {
    return {"This shows only that these tests pass."};
  }
  Sentences operator()(const CheckingGuarantee& guarantee) const { return {guarantee.text()}; }

  Sentences operator()(const Claim& claim) const {
    Sentences lines = claim_limits(claim);
    lines.insert(lines.begin(), claim_sentence(claim));
    return lines;
  }

  Sentences operator()(const Coverage& coverage) const {
    Sentences lines{fmt::format(
        "This proves coverage only: the system answered as the model does on tests that cover {} of {}. "
        "A wrong target or a hidden state may have gone unseen.",
        grouped(coverage.covered), coverage.goals)};
    if (coverage.gaps > 0)
      lines.push_back(fmt::format("`misstep cover` names the other {}.", grouped(coverage.gaps)));
    if (coverage.had_choice) lines.emplace_back("Choices that give the same answers count as made.");
    return lines;
  }

  Sentences operator()(const RepeatedChecks& checks) const {
    Sentences lines{
        fmt::format("Every answer was one that the model allows. Each check of each transition reached{} was "
                    "made {}.",
                    checks.rare.empty() ? "" : " often enough", counted(checks.repeats, "time")),
        fmt::format(
            "So a single fault, behind up to {}, that one check shows at least {:g}% of the time would have "
            "been found with confidence {:g}%.",
            counted(checks.extra_states, "extra state"), checks.min_chance * 100, checks.confidence * 100)};
    if (no_reset) lines.back() += " Without a reset, the check must show it wherever in the run it is made.";
    if (checks.reduced)
      lines.emplace_back("One extra state takes many more checks; --claim complete makes them.");
    add_list(lines, "Reached too rarely to be checked in full", checks.rare);
    add_list(lines, "Never reached, as the model allows", checks.unreached);
    add_list(lines, "Never sent, as the system may have been where the model leaves it open",
             checks.never_sent);
    return lines;
  }

  Sentences operator()(const RandomRuns& runs) const {
    return {fmt::format(
                "Every answer was one that the model allows. This shows only that these random runs pass; "
                "their steps fit {} of {}.",
                grouped(runs.seen), counted(runs.transitions, "transition")),
            "The answers leave too many sets of states possible to check each; --claim complete does so all "
            "the same."};
  }
};

Sentences failure_sentences(const TestResult& result) {
  const Failure& failure = *result.failure;
  Sentences lines;
  if (failure.last_step) lines.push_back("The last step is " + transition_text(*failure.last_step));
  if (result.no_reset) {
    lines.emplace_back("Without a reset, this run can be neither confirmed nor shrunk.");
  } else if (failure.by_choice) {
    lines.emplace_back("The system may have to make the same choices to show it again.");
  } else if (!failure.confirmed) {
    lines.emplace_back("A longer run failed twice; time ran out before this one could be repeated.");
  }
  return lines;
}

std::string why_no_verdict(const TestResult& result) {
  if (result.disagreement) {
    return "The system gave two answers to the same inputs, so it is not deterministic or its reset is not "
           "reliable.";
  }
  if (result.failure && result.stopped.empty())
    return "A test failed, but not when it was made again, so the system or its reset is not reliable.";
  if (result.failure)
    return fmt::format("The run below failed, but could not be made again: {}", result.stopped);
  if (!result.stopped.empty()) return result.stopped;
  if (const auto* coverage = std::get_if<Coverage>(&result.grounds)) {
    return fmt::format(
        "No answer was wrong, but the system made other choices than {} of {}. It was never led over:\n{}",
        grouped(coverage->tests - result.passed), counted(coverage->tests, "test"),
        transition_text(*coverage->missed));
  }
  return fmt::format("No answer was wrong, but the system could not be led often enough to: {}.",
                     list_some(std::get<RepeatedChecks>(result.grounds).rare));
}

}  // namespace

std::string pass_text(const TestResult& result) {
  Sentences lines = std::visit(PassSentences{result.no_reset}, result.grounds);
  if (!result.cut_off.empty())
    lines.push_back(fmt::format(
        "The model is infinite or very large, so all this is only about runs with {}.", result.cut_off));
  return join(lines, "\n");
}

std::string claim_text(const TestResult& result) {
  Sentences lines;
  if (result.verdict == Verdict::kFail) {
    lines = failure_sentences(result);
  } else if (result.verdict == Verdict::kSharePassed) {
    lines = {fmt::format(
        "Shard {} of {} found nothing wrong. Only `misstep merge` of all the shards gives a verdict.",
        result.share.index + 1, result.share.count)};
  } else {
    lines = {result.verdict == Verdict::kPass ? pass_text(result) : why_no_verdict(result)};
  }
  if (result.resumed > 0 && result.verdict != Verdict::kFail) {
    lines.push_back(fmt::format(
        "The first {} passed in an earlier run, by the checkpoint.{}", counted(result.resumed, "test"),
        result.disagreement ? " The system may have changed since; the next run starts afresh." : ""));
  }
  if (result.late_replies > 0) {
    lines.push_back(fmt::format("A reply came late in {}, which {} made again after a fresh start.",
                                counted(result.late_replies, "run"),
                                result.late_replies == 1 ? "was" : "were"));
  }
  return join(lines, "\n");
}

std::string stop_text(const Diagnosis& diagnosis) {
  switch (diagnosis.stop) {
    case Diagnosis::Stop::kNotStopped:
    case Diagnosis::Stop::kBudget:
      break;
    case Diagnosis::Stop::kOwnTime:
      return fmt::format("the diagnosis took its {} (--diagnose)", duration_text(diagnosis.seconds));
    case Diagnosis::Stop::kOpenInputs:
      return "that would take inputs which this model leaves open, and those are never sent";
    case Diagnosis::Stop::kFewerStates:
      return "the changed model has so few states that its suite would be too large for the bound of this "
             "run";
    case Diagnosis::Stop::kTooManyChanges:
      return fmt::format("it takes at least {}", counted(diagnosis.lower_bound, "change"));
    case Diagnosis::Stop::kRunsOnly:
      return "that takes a deterministic model of moderate size and a system with a reset";
    case Diagnosis::Stop::kOtherStart:
      return fmt::format(
          "every answer is one that the model gives from {}. The system may start there, or its reset "
          "may leave something behind",
          diagnosis.detail);
  }
  return diagnosis.detail;
}

}  // namespace misstep
