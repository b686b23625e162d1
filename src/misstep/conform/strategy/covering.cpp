#include "misstep/conform/strategy/covering.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/conform/strategy/itinerary.hpp"
#include "misstep/conform/strategy/repeated_checks.hpp"

namespace misstep {
namespace {

// Returns false at a forbidden answer.
bool follow_test(Itinerary& itinerary, Follower& follower, Coverage& coverage) {
  follower.reset();
  for (auto step = itinerary.next_step(follower.places()); step;) {
    if (!itinerary.follow(*step, follower)) return false;
    coverage.had_choice = coverage.had_choice || follower.had_choice();
    step = itinerary.next_step(follower.places());
    if (step) continue;
    follower.reset();
    step = itinerary.next_step(follower.places());
  }
  return true;
}

}  // namespace

void follow_cover(const TestPlan& plan, const TestOptions& options, Pool& pool, TestResult& result) {
  const Cover& cover = *plan.cover;
  if (options.no_reset && cover.test_count > 1) {
    throw UsageError(
        fmt::format("it takes {} to cover this model, and so a reset", counted(cover.test_count, "test")));
  }
  result.method = "cover";
  auto& coverage = std::get<Coverage>(result.grounds);
  const Stepper planner(cover.model);
  Follower follower(*plan.model, pool);
  for (const Word& test : cover.tests) {
    Itinerary itinerary(planner, test, *plan.model, plan.observe != Observe::kOutputs, repeats_for(options));
    if (!follow_test(itinerary, follower, coverage)) {
      result.failure = follower.failure();
      return;
    }
    if (itinerary.first_missed() == kNone) {
      ++result.passed;
    } else if (!coverage.missed) {
      coverage.missed = named_transition(cover.model, itinerary.first_missed());
    }
    pool.budget().progress([&] { return counted(result.passed, "test") + " passed"; });
  }
  if (!coverage.missed) result.verdict = Verdict::kPass;
}

}  // namespace misstep
