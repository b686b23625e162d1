#include "misstep/conform/test.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/conform/diagnosis/diagnose.hpp"
#include "misstep/conform/strategy/no_reset.hpp"
#include "misstep/reduce/shrink_word.hpp"

namespace misstep {
namespace {

constexpr double kDiagnosisSeconds = 30;
constexpr double kDiagnosisTests = 500;

// What happens once a test has failed.
class Inquiry {
 public:
  Inquiry(const Mealy& model, const Suite& suite, const TestOptions& options, Pool& pool, TestResult& result)
      : model_(model),
        suite_(suite),
        options_(options),
        pool_(pool),
        result_(result),
        oracle_(pool, model.input_count(), {.room_for_tests = 4'000'000}) {}

  void run(const Run& first, double seconds) {
    result_.verdict = Verdict::kInconclusive;
    result_.failure = failure_of(model_, first, Failure::Length::kAsSeen);
    try {
      try {
        look_into(first, seconds);
        result_.verdict = Verdict::kFail;
      } catch (const Contradiction& disagreement) {
        (void)pool_.diagnostics();  // throws if the replies were out of step, which is the better reason
        result_.disagreement = disagreement.runs;
        give_up(
            "The system gave two answers to the same inputs, so it is not deterministic or its reset is not "
            "reliable.");
      }
    } catch (const OutOfBudget& error) {
      result_.claim =
          fmt::format("A test failed, but could not be run again to confirm it: {}.", error.what());
    } catch (const NoVerdict& error) {
      if (pool_.outputs()[first.outputs.back()] != Box::kClosed) return give_up(error.what());
      result_.claim =
          fmt::format("The system closed on the run below, and could not be asked again: {}", error.what());
      result_.diagnosis = {};
    }
  }

 private:
  void give_up(std::string reason) {
    result_.claim = std::move(reason);
    result_.failure.reset();
    result_.diagnosis = {};
  }

  // Runs the failure again. `Oracle` throws if it does not repeat.
  void confirm(Failure& failure) {
    oracle_.retry({failure.inputs, failure.observed});
    failure.diagnostics = pool_.diagnostics();
    failure.confirmed = true;
  }

  void list_passed(const TestSink& sink) const {
    std::uint64_t listed = 0;
    suite_.for_each(
        [&](WordView test) {
          pool_.budget().check();
          return listed++ < result_.passed && sink(test);
        },
        options_.portion.share);
  }

  void shrink(Failure& failure, const Budget& budget) {
    const Word word = shrink_word(
        failure.inputs,
        [&](WordView candidate) -> std::optional<std::size_t> {
          pool_.budget().progress([] { return "shrinking the failure"; });
          const std::optional<Run> run =
              oracle_.differs(model_, candidate.first(model_.run(candidate).size()));
          return run ? std::optional(run->inputs.size()) : std::nullopt;
        },
        budget);
    if (word != failure.inputs) failure = failure_of(model_, oracle_.ask(word), Failure::Length::kShrunk);
    failure.length = Failure::Length::kShrunk;
  }

  void look_into(const Run& first, double seconds) {
    oracle_.record(first.inputs, first.outputs);
    confirm(*result_.failure);
    if (seconds == 0) return;
    Failure failure = *result_.failure;
    try {
      const Budget budget = pool_.budget().at_most(seconds);
      list_passed([this](WordView test) {
        oracle_.record(test, model_.run(test));
        return !oracle_.full();
      });
      DiagnosisOptions options{options_.suite, options_.max_changes, options_.drawn};
      if (oracle_.full()) options.passed_tests = [this](const TestSink& sink) { list_passed(sink); };
      shrink(failure, budget);
      diagnose(model_, oracle_, options, budget, failure, result_.diagnosis);
    } catch (const OutOfBudget& error) {
      const bool own_limit = !pool_.budget().spent() && error.what() == pool_.budget().reason();
      result_.diagnosis.stopped =
          own_limit ? fmt::format("the diagnosis took its {} (--diagnose)", duration_text(seconds))
                    : error.what();
    }
    try {
      if (!failure.confirmed) confirm(failure);
      result_.failure = std::move(failure);
    } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch)
      // The longer failure, which is confirmed, stands.
    }
  }

  const Mealy& model_;
  const Suite& suite_;
  const TestOptions& options_;
  Pool& pool_;
  TestResult& result_;
  Oracle oracle_;
};

}  // namespace

TestPlan complete_plan(const Model& model, const SuiteOptions& options, const Budget& budget) {
  const Mealy machine = to_mealy(model);
  const Id bound = state_bound(machine, options);
  return {make_suite(machine, options, budget),
          fmt::format("No deterministic system of up to {} with a reliable reset that differs from the model "
                      "on its defined inputs could have passed{}.",
                      counted(bound, "state"),
                      options.probe_at_start != kNone ? ", if the probe answers by the system's state alone, "
                                                        "and would name the initial state after a reset"
                                                      : ""),
          bound};
}

TestResult test_with(const Model& model, const TestPlan& plan, Box& box, const TestOptions& options,
                     const Budget& budget) {
  const Mealy machine = to_mealy(model);
  const Suite& suite = *plan.suite;
  const Share share = options.portion.share;
  std::vector<Box*> boxes{&box};
  boxes.insert(boxes.end(), options.copies.begin(), options.copies.end());
  Pool pool(boxes, model.outputs, budget);
  const double start = now();
  const SuiteRun run = run_suite(machine, suite, options.portion, pool);
  const double seconds = now() - start;
  TestResult result{.method = suite.method(), .passed = run.passed, .reset_cost = pool.measured_reset_cost()};
  if (run.failure) {
    const double usual =
        std::max(kDiagnosisSeconds, kDiagnosisTests * seconds / static_cast<double>(pool.tests() + 10));
    Inquiry(machine, suite, options, pool, result)
        .run(*run.failure, options.diagnosis_seconds.value_or(usual));
  } else if (!run.stopped.empty()) {
    result.claim = run.stopped;
  } else if (share.count > 1) {
    result.verdict = Verdict::kSharePassed;
    result.claim = fmt::format(
        "Shard {} of {} found nothing wrong. Only `misstep merge` of all the shards gives a verdict.",
        share.index + 1, share.count);
  } else {
    result.verdict = Verdict::kPass;
    result.claim = plan.claim;
    result.state_bound = plan.state_bound;
  }
  result.outputs = pool.outputs();
  result.tests = pool.tests();
  result.inputs = pool.inputs();
  return result;
}

TestResult test_model(const Model& model, Box& box, const TestOptions& options, const Budget& budget) {
  if (!is_deterministic(model)) {
    return test_nondeterministic(
        model, box,
        {options.suite.extra_states, options.min_chance, options.confidence, options.suite.seed,
         options.no_reset, options.diagnosis_seconds.value_or(kDiagnosisSeconds)},
        budget);
  }
  if (options.no_reset) return test_without_reset(model, box, options.suite, options.error, budget);
  return test_with(model, complete_plan(model, options.suite, budget), box, options, budget);
}

}  // namespace misstep
