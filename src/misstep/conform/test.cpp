#include "misstep/conform/test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/conform/diagnosis/investigate.hpp"
#include "misstep/conform/diagnosis/run_referee.hpp"
#include "misstep/conform/diagnosis/table_referee.hpp"
#include "misstep/conform/plan.hpp"
#include "misstep/conform/refusal_box.hpp"
#include "misstep/conform/strategy/covering.hpp"
#include "misstep/conform/strategy/no_reset.hpp"
#include "misstep/conform/strategy/repeated_checks.hpp"
#include "misstep/conform/strategy/suite_run.hpp"
#include "misstep/identify/survey.hpp"

namespace misstep {
namespace {

/// A diagnosis gets this long, or the time of this many tests, or of this many suites, whichever is most.
/// Learning a system that differs in many ways costs about four suites.
constexpr double kDiagnosisSeconds = 30;
constexpr double kDiagnosisTests = 500;
constexpr double kDiagnosisSuites = 6;
constexpr double kMostDiagnosisSeconds = 3600;

double diagnosis_seconds(const TestPlan& plan, double seconds_per_test) {
  const double suites =
      plan.listed.suite ? kDiagnosisSuites * plan.listed.suite->estimate().tests * seconds_per_test : 0;
  return std::max(
      {kDiagnosisSeconds, kDiagnosisTests * seconds_per_test, std::min(suites, kMostDiagnosisSeconds)});
}

Dialogue dialogue_of(const TestPlan& plan) {
  const Model& model = *plan.model;
  Dialogue dialogue{.inputs = model.inputs,
                    .replies_with_probe = plan.observe == Observe::kOutputsAndStates && plan.has_own_outputs,
                    .observe_states = plan.observe == Observe::kStates};
  if (!plan.machine || !plan.machine->options().real_timers || !model.has_outputs()) return dialogue;
  for (const Model::Edge& edge : model.edges) {
    const std::string& output = model.outputs[edge.output];
    if ((!plan.has_own_outputs && plan.observe == Observe::kOutputsAndStates) ||
        output.substr(0, output.rfind(kProbeSeparator)) == kIgnoredOutput)
      dialogue.timers_without_action.add(model.inputs[edge.input]);
  }
  return dialogue;
}

bool needs_refusals(const TestPlan& plan) {
  return plan.machine && plan.machine->options().undrawn == Undrawn::kRefused && plan.has_own_outputs &&
         plan.observe != Observe::kStates;
}

// A model without outputs is an acceptor, whose system answers 1 or 0. Most often it is a chart whose author
// means the states.
void require_comparable(const TestPlan& plan, const TestResult& result) {
  if (plan.has_own_outputs || plan.observe != Observe::kOutputs || result.inputs > 1) return;
  const std::string& reply = result.outputs[result.failure->observed.back()];
  if (reply == "0" || reply == "1" || reply == Box::kCrash || reply == Box::kClosed || reply == Box::kSilence)
    return;
  throw UsageError(fmt::format(
      "{} has no outputs to hold the reply {} against. If a reply names the system's state, use `observe "
      "states`. Otherwise label the arrows \"event / output\", or use an adapter with a probe that asks for "
      "the "
      "state",
      printable(plan.model->file), excerpt(reply)));
}

// A mistyped name makes such a state, and the pass then says less than the user thinks.
void note_blind_spots(const TestPlan& plan, const Budget& budget) {
  const auto at_bound = [&](State state) { return plan.machine->withholds_any(state); };
  for (const Remark& remark : blind_spots(*plan.model, at_bound))
    budget.note(fmt::format("{}:{}: note: {}", remark.where.file, remark.where.line, printable(remark.text)));
}

void run_strategy(const TestPlan& plan, const TestOptions& options, const Portion& portion, Pool& pool,
                  TestResult& result) {
  if (plan.listed.suite) {
    run_suite(plan.machine->table(), *plan.listed.suite, portion, pool, result);
  } else if (plan.cover) {
    follow_cover(plan, options, pool, result);
  } else if (plan.machine->deterministic()) {
    run_checking_sequence(*plan.machine, options, pool, result);
  } else {
    run_repeated_checks(*plan.model, options, pool, result);
  }
}

}  // namespace

TestResult test_model(const Model& model, SystemUnderTest system, const TestOptions& options,
                      const Budget& budget) {
  const TestPlan plan = plan_tests(model, options, system.has_probe(), budget);
  if (options.on_plan || options.portion.share.count > 1 || !options.suite_file.empty())
    require_listed_tests(plan, options);
  Portion portion = options.portion;
  if (options.on_plan) options.on_plan(plan, portion);

  const Dialogue dialogue = dialogue_of(plan);
  std::vector<Box*> boxes = system.open(dialogue, model.inputs, budget);
  for (Box* const copy : options.copies)
    boxes.push_back(SystemUnderTest(*copy).open(dialogue, model.inputs, budget)[0]);
  std::deque<RefusalBox> refusing;
  if (needs_refusals(plan)) {
    for (Box*& box : boxes) box = &refusing.emplace_back(*box, *plan.machine);
  }
  // A listed suite says itself which runs have passed.
  RecordingBox recording(*boxes[0]);
  if (!plan.listed.suite) boxes = {&recording};
  Pool pool(boxes, plan.model->outputs, budget);

  TestResult result{.machine = plan.machine,
                    .grounds = plan.grounds,
                    .cut_off = plan.model->cut_off,
                    .no_reset = options.no_reset,
                    .share = portion.share,
                    .input_names = plan.model->inputs,
                    .resumed = portion.skip};
  const double start = now();
  try {
    run_strategy(plan, options, portion, pool, result);
  } catch (const NoVerdict& error) {
    result.stopped = error.what();
  }
  result.reset_cost = pool.measured_reset_cost();
  take_counts(pool, result);
  if (result.verdict == Verdict::kPass && !options.cover) note_blind_spots(plan, budget);
  if (!result.failure) return result;

  require_comparable(plan, result);
  // The first tests also wait for the system to start.
  const double seconds = options.diagnosis_seconds.value_or(
      diagnosis_seconds(plan, (now() - start) / static_cast<double>(result.tests + 10)));
  const std::unique_ptr<Referee> referee = plan.listed.suite ? table_referee(plan, options, pool, result)
                                                             : run_referee(plan, options, pool, recording);
  TestOptions spelling = options;
  if (!refusing.empty() && options.on_failure) {
    spelling.on_failure = [&](TestResult so_far) {
      spell_failure(refusing.front(), so_far);
      options.on_failure(so_far);
    };
  }
  investigate(*referee, pool, spelling, seconds, result);
  if (!refusing.empty() && result.failure) spell_refusals(refusing.front(), pool, result);
  return result;
}

}  // namespace misstep
