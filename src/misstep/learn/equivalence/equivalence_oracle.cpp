#include "misstep/learn/equivalence/equivalence_oracle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "misstep/base/text.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {
namespace {

/// A suite of more inputs than this is not begun.
constexpr double kOutOfReach = 1e11;
constexpr double kMostPlannedTransitions = 4000;

double transitions(const Mealy& machine) {
  return static_cast<double>(machine.state_count()) * machine.input_count();
}

std::unique_ptr<Suite> suite_for(const Mealy& hypothesis, Id extra_states, const Budget& budget) {
  return make_suite(hypothesis, {.method = Method::kHsi, .extra_states = extra_states}, budget);
}

}  // namespace

EquivalenceOracle::EquivalenceOracle(Oracle& oracle, const LearnOptions& options, double reset_cost,
                                     std::function<void()> show)
    : oracle_(oracle),
      options_(options),
      reset_cost_(reset_cost),
      show_(std::move(show)),
      random_(options.seed),
      writer_(oracle.tree(), reset_cost, random_) {}

std::optional<Word> EquivalenceOracle::counterexample(const Mealy& hypothesis) {
  random_work_ = 0;
  random_tests_ = 0;
  exact_up_to_.reset();
  found_.reset();
  planner_.reset();
  writer_.aim_at(target_.emplace(hypothesis), oracle_.budget());
  examine(hypothesis);
  if (found_) {
    exact_up_to_.reset();
    longest_search_ = std::max(longest_search_, random_work_);
  }
  return found_;
}

// On real protocols, the hardest counterexample takes up to about 100 inputs for each pair of a transition
// and a further input. A box that has hidden one for long may hide the next for longer.
double EquivalenceOracle::patience(const Mealy& hypothesis) const {
  const double for_each =
      std::clamp(std::min(150.0 * hypothesis.input_count(), 3e7 / transitions(hypothesis)), 500.0, 3000.0);
  return options_.effort * std::max(for_each * transitions(hypothesis), 5 * longest_search_);
}

void EquivalenceOracle::examine(const Mealy& hypothesis) {
  const double limit = patience(hypothesis);
  if (!passes_random_tests(hypothesis, std::min(limit, 30 * transitions(hypothesis)))) return;

  const SuiteSize least = suite_for(hypothesis, 0, oracle_.budget())->estimate();
  const auto size = [&](Id extra_states) {
    return (least.inputs + reset_cost_ * least.tests) * std::pow(hypothesis.input_count(), extra_states);
  };
  const Id states = state_bound(hypothesis, 0);
  const Id cheap = size(2) <= limit ? 2 : size(1) <= 4 * limit ? 1 : 0;
  const Id wanted =
      options_.max_states ? *options_.max_states - states : options_.extra_states.value_or(cheap);
  const Id early = std::min(wanted, cheap);
  if (!passes_random_tests(hypothesis, std::min(limit / 2, size(early + 1))) ||
      !passes_suites(hypothesis, early))
    return;
  if (options_.max_states && early == wanted) return;
  if (!passes_repetitions(hypothesis, limit / 4) || !passes_random_tests(hypothesis, limit)) return;
  if (size(wanted) > kOutOfReach) {
    throw NoVerdict(fmt::format("a proof for {} would take more than {} inputs",
                                counted(std::uint64_t{states} + wanted, "state"),
                                grouped(static_cast<std::uint64_t>(kOutOfReach))));
  }
  passes_suites(hypothesis, wanted);
}

bool EquivalenceOracle::passes(const Mealy& hypothesis, WordView test) {
  oracle_.budget().check();
  const auto length = oracle_.test(RunTree::kRoot, hypothesis, hypothesis.initial(), test);
  if (length) found_.emplace(test.begin(), test.begin() + *length);
  show_();
  return !length;
}

// The first style is the best bet on most systems, so it has a head start.
std::size_t EquivalenceOracle::next_style(const Mealy& hypothesis) const {
  const double head_start = 7 * std::min(transitions(hypothesis), 1000.0);
  const auto debt = [&](std::size_t style) {
    return (records_[style].work + (style == 0 ? 0 : head_start)) / (2 + records_[style].wins);
  };
  std::size_t best = 0;
  for (std::size_t style = 1; style < kStyleCount; ++style) {
    if (debt(style) < debt(best)) best = style;
  }
  return best;
}

// Planning pays while the likeliest faults are still open. After that the writer is as good, and ten times as
// fast.
const Word& EquivalenceOracle::write_test(std::size_t style) {
  const double size = transitions(target_->machine());
  if (style != 0 || size > kMostPlannedTransitions || random_work_ >= 20 * size)
    return writer_.write(static_cast<Style>(style));
  if (!planner_) planner_.emplace(*target_, oracle_.tree(), reset_cost_, random_);
  return planner_->write();
}

bool EquivalenceOracle::passes_random_tests(const Mealy& hypothesis, double work) {
  while (random_work_ < work) {
    const std::size_t style = next_style(hypothesis);
    const std::uint64_t before = oracle_.work();
    const bool passed = passes(hypothesis, write_test(style));
    const double cost = std::max<double>(1, oracle_.work() - before);
    random_work_ += cost;
    records_[style].work += cost;
    if (!passed) {
      records_[style].wins += 1;
      for (Record& record : records_) record = {record.work * 0.9, record.wins * 0.9};
      return false;
    }
    ++random_tests_;
  }
  return true;
}

// Systems count retries and ticks, and a random test all but never gives one input ten times in a row.
bool EquivalenceOracle::passes_repetitions(const Mealy& hypothesis, double work) {
  const Id inputs = hypothesis.input_count();
  std::vector<std::size_t> order(target_->transition_count());
  std::iota(order.begin(), order.end(), 0);
  random_.shuffle(order);
  const std::uint64_t start = oracle_.work();
  for (const std::size_t transition : order) {
    if (static_cast<double>(oracle_.work() - start) >= work) break;
    if (!passes(hypothesis, writer_.write_repetition(transition / inputs, transition % inputs))) return false;
  }
  return true;
}

// Smaller suites come first: they add little, and leave something proved if time runs out.
bool EquivalenceOracle::passes_suites(const Mealy& hypothesis, Id extra_states) {
  const Id states = state_bound(hypothesis, 0);
  while (exact_up_to_.value_or(0) < states + extra_states) {
    Id extra = exact_up_to_ ? *exact_up_to_ + 1 - states : 0;
    if (hypothesis.input_count() == 1) extra = extra_states;
    const auto suite = suite_for(hypothesis, extra, oracle_.budget());
    if (!suite->for_each([&](WordView test) { return passes(hypothesis, test); })) return false;
    exact_up_to_ = states + extra;
  }
  return true;
}

}  // namespace misstep
