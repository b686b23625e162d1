#include "misstep/learn/equivalence/equivalence_oracle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/learn/learner.hpp"

namespace misstep {
namespace {

// The last hypothesis must pass random tests worth the most of these three, in resets and inputs. They were
// fitted to the counterexamples of real protocols, for the least cost at which 98 runs in 100 are exact.
constexpr double kLeastPatience = 2400;
constexpr double kTimesLongestSearch = 6.5;
constexpr double kTimesAllWorkSoFar = 4;
/// After more counterexamples than this, the next is ever less likely to be far harder than all before it.
constexpr double kFewCounterexamples = 22.5;

/// Tests that repeat an input in every state are long and seldom find anything. They get this share of the
/// work of a proof for one extra state.
constexpr double kShareOfRepeats = 0.125;

/// A suite of more inputs than this is not begun.
constexpr double kOutOfReach = 1e11;
constexpr double kCheapProof = 5000;
/// A proof of more work than this comes after smaller ones, so that an interruption leaves a claim.
constexpr double kLongProof = 1e6;
constexpr std::size_t kProofBatch = 256;
/// Under a time limit, this much time is kept for each second that a proof is estimated to take.
constexpr double kTimeMargin = 1.5;
/// For each second spent on tests, this much more is kept for making the proof.
constexpr double kReserve = 0.1;

}  // namespace

EquivalenceOracle::EquivalenceOracle(Oracle& oracle, const LearnOptions& options, double reset_cost,
                                     std::function<void()> show)
    : oracle_(oracle),
      options_(options),
      reset_cost_(reset_cost),
      show_(std::move(show)),
      tests_(oracle.tree(), reset_cost, options.seed) {}

std::optional<Word> EquivalenceOracle::counterexample(const Mealy& hypothesis) {
  evidence_ = {};
  found_.reset();
  affordable_.reset();
  hypothesis_ = &hypothesis;
  sizes_.emplace(hypothesis);
  wanted_ = options_.max_states ? *options_.max_states - hypothesis.state_count()
                                : options_.extra_states.value_or(sizes_->default_extra_states());
  work_before_ = oracle_.work();
  while (hypothesis.state_count() + wanted_ < options_.least_bound &&
         sizes_->work(wanted_ + 1) <= std::max(kCheapProof, static_cast<double>(work_before_)))
    ++wanted_;
  tests_.aim_at(hypothesis, oracle_.budget());
  examine();
  if (found_) {
    evidence_ = {};
    counterexamples_ += 1;
    longest_search_ = std::max(longest_search_, static_cast<double>(oracle_.work() - work_before_));
  }
  return found_;
}

double EquivalenceOracle::patience() const {
  const double doubt = std::sqrt(kFewCounterexamples / std::max(kFewCounterexamples, counterexamples_));
  const double by_evidence = doubt * std::max(kTimesLongestSearch * longest_search_,
                                              kTimesAllWorkSoFar * static_cast<double>(work_before_));
  const double work = options_.effort * std::max(kLeastPatience, by_evidence);
  // Where the proof settles everything, random tests only serve to find a counterexample sooner.
  return options_.max_states ? std::min(work, sizes_->work(wanted_)) : work;
}

void EquivalenceOracle::examine() {
  const Budget& budget = oracle_.budget();
  try {
    if (!passes_search() || !passes_proofs()) return;
  } catch (const OutOfBudget&) {
    if (!budget.spent() || budget.cancelled() || !evidence_.exact_up_to) throw;
    evidence_.hurried = true;
  }
  if (!is_proved(wanted_) && (options_.max_states || options_.extra_states)) {
    throw OutOfBudget(fmt::format("the time limit leaves no room for a proof for {}",
                                  counted(std::uint64_t{hypothesis_->state_count()} + wanted_, "state")));
  }
}

// On a small hypothesis, the small proofs find more for their cost than random tests do.
bool EquivalenceOracle::passes_search() {
  const double limit = patience();
  planned_work_ = limit + sizes_->work(wanted_);
  if (sizes_->checks(0) <= kMostHastyTransitions && !passes_proof(0)) return false;
  if (wanted_ > 0 && sizes_->work(1) <= kLeastPatience &&
      !(passes_random([&] { return tests_.batch(std::min(limit, sizes_->work(1) / 2)); }) && passes_proof(1)))
    return false;
  const double for_repeats = options_.effort * kShareOfRepeats * sizes_->work(1);
  return passes_random([&] { return tests_.batch(std::min(0.75 * limit, work_in_time() / 4)); }) &&
         passes_random([&] { return tests_.repeats(limit, false); }) &&
         passes_random([&] { return tests_.batch(limit); }) &&
         passes_random([&] { return tests_.repeats(limit + for_repeats, true); });
}

bool EquivalenceOracle::is_proved(Id extra_states) const {
  return evidence_.exact_up_to >= hypothesis_->state_count() + extra_states;
}

bool EquivalenceOracle::passes(std::span<const Query> tests) {
  const Pool& pool = oracle_.pool();
  oracle_.budget().check();
  const double start = now();
  const std::uint64_t resets = pool.tests();
  const std::uint64_t inputs = pool.inputs();
  std::optional<Run> surprise = oracle_.first_surprise(tests);
  seconds_testing_ += now() - start;
  tested_.tests += static_cast<double>(pool.tests() - resets);
  tested_.inputs += static_cast<double>(pool.inputs() - inputs);
  if (surprise) found_ = std::move(surprise->inputs);
  show_();
  return !surprise;
}

bool EquivalenceOracle::passes_random(const Batches& batches) {
  for (std::span<const Query> batch = batches(); !batch.empty() && !evidence_.hurried; batch = batches()) {
    // Under a time limit, the clock is read between short stretches.
    const std::size_t stretch = oracle_.budget().limited() ? 4 * oracle_.pool().size() : batch.size();
    for (std::size_t at = 0; at < batch.size(); at += stretch) {
      if (must_prove_now()) {
        evidence_.hurried = true;
        return true;
      }
      if (passes(batch.subspan(at, std::min(stretch, batch.size() - at)))) continue;
      tests_.failed(*found_);
      return false;
    }
    tests_.passed();
    evidence_.random_tests = tests_.passes();
  }
  return true;
}

double EquivalenceOracle::seconds_for(SuiteSize size) const {
  const double reset = 1 + oracle_.pool().measured_reset_cost().value_or(0);
  const double tested = reset * tested_.tests + tested_.inputs;
  return tested == 0 ? 0 : seconds_testing_ * (reset * size.tests + size.inputs) / tested;
}

// The proof is chosen once for a hypothesis, or the random tests would use up the time for one after the
// other. The smallest proof counts twice more, for mending the hypothesis if the proof fails.
bool EquivalenceOracle::must_prove_now() {
  if (!oracle_.budget().limited() || tested_.tests == 0) return false;
  const auto needed = [&](Id extra_states) {
    return kTimeMargin * seconds_for(sizes_->estimate(extra_states)) + 2 * seconds_for(sizes_->estimate(0));
  };
  const double left = oracle_.budget().seconds_left();
  if (!affordable_) {
    affordable_ = 0;
    while (*affordable_ < wanted_ && needed(*affordable_ + 1) < left) ++*affordable_;
  }
  return left < needed(*affordable_) + kReserve * seconds_testing_;
}

double EquivalenceOracle::work_in_time() const {
  if (tested_.tests == 0 || !oracle_.budget().limited()) return Budget::kForever;
  return tests_.work() +
         oracle_.budget().seconds_left() * (tested_.tests + tested_.inputs) / seconds_testing_;
}

double EquivalenceOracle::seconds_to_go() const {
  const double left = planned_work_ - static_cast<double>(oracle_.work() - work_before_);
  if (left <= 0 || tested_.tests == 0) return 0;
  return std::min(oracle_.budget().seconds_left(),
                  seconds_testing_ * left / (tested_.tests + tested_.inputs));
}

// Smaller proofs come first. Larger ones reuse their runs, and they leave a claim if time runs out.
bool EquivalenceOracle::passes_proofs() {
  if (sizes_->work(wanted_) > kOutOfReach) {
    if (!passes_proof(sizes_->default_extra_states())) return false;
    throw NoVerdict(fmt::format("a proof for {} would take more than {} inputs",
                                counted(std::uint64_t{hypothesis_->state_count()} + wanted_, "state"),
                                grouped(static_cast<std::uint64_t>(kOutOfReach))));
  }
  Id extra_states = std::min<Id>(wanted_, 1);
  if (sizes_->work(extra_states) > kLongProof ||
      10 * seconds_for(sizes_->estimate(extra_states)) > oracle_.budget().seconds_left())
    extra_states = 0;
  for (; extra_states <= wanted_; ++extra_states) {
    if (!passes_proof(extra_states)) return false;
    if (!is_proved(extra_states)) break;
    // With one input, each proof is a single test.
    if (hypothesis_->input_count() == 1 && extra_states < wanted_) extra_states = wanted_ - 1;
  }
  return true;
}

// It also passes if there is no time for it, but then proves nothing.
bool EquivalenceOracle::passes_proof(Id extra_states) {
  if (is_proved(extra_states)) return true;
  found_ = oracle_.conflict(*hypothesis_);
  if (found_) return false;
  const auto suite = missing_tests(*hypothesis_, extra_states, oracle_.tree(), reset_cost_, oracle_.budget());
  if (evidence_.exact_up_to && oracle_.budget().limited() &&
      seconds_for(suite->estimate()) > kTimeMargin * oracle_.budget().seconds_left()) {
    evidence_.hurried = true;
    return true;
  }
  std::vector<Query> batch;
  const bool whole = suite->for_each([&](WordView test) {
    batch.push_back({{test.begin(), test.end()}, hypothesis_->run(test)});
    return batch.size() < kProofBatch || passes(std::exchange(batch, {}));
  });
  if (!whole || !passes(batch)) return false;
  evidence_.exact_up_to = hypothesis_->state_count() + extra_states;
  return true;
}

}  // namespace misstep
