#include "misstep/conform/diagnosis/investigate.hpp"

#include "misstep/reduce/shrink_word.hpp"

namespace misstep {
namespace {

class Investigation {
 public:
  Investigation(Referee& referee, Pool& pool, const TestOptions& options, TestResult& result)
      : referee_(referee), pool_(pool), options_(options), result_(result), budget_(pool.budget()) {}

  void run(double seconds) {
    try {
      try {
        if (stands() && seconds > 0) look_further(seconds);
      } catch (const Contradiction& contradiction) {
        (void)pool_.diagnostics();  // throws if the replies were out of step, which is the better reason
        result_.disagreement = contradiction.runs;
        withdraw();
        pool_.set_budget(budget_.at_most(seconds));
        result_.flaky_cause = referee_.explain(contradiction.runs);
      }
    } catch (const OutOfBudget& error) {
      result_.stopped = error.what();
    } catch (const NoVerdict& error) {
      result_.stopped = error.what();
      // A server that has died on a run cannot be asked again, and the run is worth showing.
      withdraw(pool_.outputs()[result_.failure->observed.back()] == Box::kClosed);
    }
  }

 private:
  void withdraw(bool keep_run = false) {
    result_.verdict = Verdict::kInconclusive;
    result_.diagnosis = {};
    if (!keep_run) result_.failure.reset();
  }

  void confirm(Failure& failure) {
    if (failure.confirmed || options_.no_reset || !referee_.repeat(failure)) return;
    failure.diagnostics = pool_.diagnostics();
    failure.confirmed = true;
  }

  // Where the system cannot be expected to do it again, one forbidden answer is a failure.
  bool stands() {
    Failure& failure = *result_.failure;
    if (options_.no_reset) failure.diagnostics = pool_.diagnostics();
    if (options_.no_reset || failure.by_choice) result_.verdict = Verdict::kFail;
    confirm(failure);
    if (failure.confirmed) result_.verdict = Verdict::kFail;
    return result_.verdict == Verdict::kFail;
  }

  void shrink(Failure& failure) {
    const auto first_failing = [&](std::span<const Word> words) -> std::optional<FailingWord> {
      pool_.budget().progress([] { return "shrinking the failure"; });
      const std::optional<std::size_t> index = referee_.first_failing(words, failure);
      return index ? std::optional(FailingWord{*index, failure.inputs}) : std::nullopt;
    };
    (void)shrink_word(failure.inputs, first_failing, pool_.size(), pool_.budget());
    failure.length = Failure::Length::kShrunk;
  }

  void look_further(double seconds) {
    Failure& failure = *result_.failure;
    Diagnosis& diagnosis = result_.diagnosis;
    diagnosis.seconds = seconds;
    pool_.set_budget(budget_.at_most(seconds));
    try {
      if (failure.confirmed) shrink(failure);
      confirm(failure);
      take_counts(pool_, result_);
      if (options_.on_failure) options_.on_failure(result_);
      referee_.diagnose(failure, diagnosis);
    } catch (const OutOfBudget& error) {
      const bool own_limit = pool_.budget().spent() && !budget_.spent();
      diagnosis.stop = own_limit ? Diagnosis::Stop::kOwnTime : Diagnosis::Stop::kBudget;
      diagnosis.detail = error.what();
    }
    // If time is up, a shorter failure that was seen once stands beside the longer one that was confirmed.
    pool_.set_budget(budget_);
    if (!budget_.spent() && !failure.by_choice) confirm(failure);
  }

  Referee& referee_;
  Pool& pool_;
  const TestOptions& options_;
  TestResult& result_;
  Budget budget_;
};

}  // namespace

void take_counts(const Pool& pool, TestResult& result) {
  result.outputs = pool.outputs();
  result.tests = pool.tests();
  result.inputs = pool.inputs();
  result.late_replies = pool.late_replies();
}

void investigate(Referee& referee, Pool& pool, const TestOptions& options, double seconds,
                 TestResult& result) {
  Investigation(referee, pool, options, result).run(seconds);
  take_counts(pool, result);
}

}  // namespace misstep
