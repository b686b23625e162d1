#include "misstep/conform/strategy/suite_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr double kQuickBatchSeconds = 0.02;

// Tells the user, and the caller, how far a run has come.
class Pace {
 public:
  Pace(const Suite& suite, const Portion& portion, const Budget& budget)
      : suite_(suite), portion_(portion), budget_(budget) {}

  void reached(std::uint64_t passed) {
    if (!next_.spent()) return;
    next_ = Budget(kSecondsBetween);
    if (portion_.on_progress) portion_.on_progress(passed);
    if (passed < portion_.skip + kTestsToJudgeBy) return;
    const bool first = !total_;
    if (first) total_ = suite_.estimate().tests / static_cast<double>(portion_.share.count);
    const auto done = static_cast<double>(passed);
    const double left =
        std::max(0.0, *total_ - done) * (now() - start_) / static_cast<double>(passed - portion_.skip);
    if (first && left > kLong) {
      budget_.note(fmt::format(
          "note: about {:.2g} tests will take {} at this pace. Likely faults come first; a smaller "
          "`extra_states`, a `reset` word, more `jobs` or a `shard` on each machine would shorten it.",
          *total_, duration_text(left)));
    }
    budget_.progress([&] {
      return fmt::format("{} passed, {:.0f}%, about {} left", counted(passed, "test"),
                         100 * done / std::max(*total_, done + 1), duration_text(left));
    });
  }

 private:
  static constexpr double kSecondsBetween = 0.25;
  static constexpr double kLong = 3600;
  static constexpr std::uint64_t kTestsToJudgeBy = 3;

  const Suite& suite_;
  const Portion& portion_;
  const Budget& budget_;
  double start_ = now();
  Budget next_{3 * kSecondsBetween};
  std::optional<double> total_;
};

}  // namespace

Failure failure_of(const Mealy& model, const Run& run, Failure::Length length) {
  return {.inputs = run.inputs, .expected = model.run(run.inputs), .observed = run.outputs, .length = length};
}

void run_suite(const Mealy& machine, const Suite& suite, const Portion& portion, Pool& pool,
               TestResult& result) {
  result.method = suite.method();
  result.passed = portion.skip;
  Pace pace(suite, portion, pool.budget());
  // Copies wait for each other at the end of a batch, so batches grow while they are quick.
  std::vector<Query> batch(pool.size() == 1 ? 1 : 16 * pool.size());
  std::size_t filled = 0;
  const Pool::AnswerSink judge = [&](std::size_t at, const Word& outputs) {
    if (outputs == batch[at].expected) return pace.reached(++result.passed);
    Run run{batch[at].inputs, outputs};
    run.inputs.resize(outputs.size());
    result.failure = failure_of(machine, run, Failure::Length::kAsSeen);
  };
  const auto run_batch = [&] {
    const double start = pool.size() == 1 ? 0 : now();
    pool.run_all(std::span(batch).first(std::exchange(filled, 0)), true, judge);
    if (pool.size() > 1 && now() - start < kQuickBatchSeconds) batch.resize(2 * batch.size());
    return !result.failure;
  };
  std::uint64_t seen = 0;
  suite.for_each(
      [&](WordView test) {
        pool.budget().check();
        if (++seen <= portion.skip) return true;
        batch[filled].inputs.assign(test.begin(), test.end());
        batch[filled].expected = machine.run(test);
        return ++filled < batch.size() || run_batch();
      },
      portion.share);
  run_batch();
  if (!result.failure) result.verdict = portion.share.count > 1 ? Verdict::kSharePassed : Verdict::kPass;
}

}  // namespace misstep
