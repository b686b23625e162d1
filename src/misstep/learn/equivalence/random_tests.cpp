#include "misstep/learn/equivalence/random_tests.hpp"

#include <algorithm>

#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// Batches grow with the search, since what follows a counterexample was written in vain.
constexpr std::uint64_t kSmallestBatch = 8;
constexpr std::uint64_t kLargestBatch = 256;
constexpr double kMostPlannedTransitions = 4000;

// These are in resets and inputs for each transition of the hypothesis.
/// Planning pays while the likeliest faults are still open. After that the writer is as good, and ten times
/// as fast.
constexpr double kPlannedWork = 60;
/// The first style is the best bet on most systems.
constexpr double kHeadStart = 7;
/// A counterexample that took this long counts as one win. Easy ones say little of who finds the hard ones.
constexpr double kWorkPerWin = 10;

constexpr double kMostWinsAtOnce = 3;
/// After each counterexample, the records count this much less.
constexpr double kMemory = 0.9;

double work_of(const Word& test) { return static_cast<double>(test.size() + 1); }

}  // namespace

void RandomTests::aim_at(const Mealy& hypothesis, const Budget& budget) {
  work_ = 0;
  passes_ = 0;
  planner_.reset();
  writer_.aim_at(target_.emplace(hypothesis), budget);
}

Style RandomTests::next_style(const Records& records) const {
  const double head_start = kHeadStart * std::min(static_cast<double>(target_->transition_count()), 1000.0);
  const auto debt = [&](std::size_t style) {
    return (records[style].work + (style == 0 ? 0 : head_start)) / (2 + records[style].wins);
  };
  std::size_t best = 0;
  for (std::size_t style = 1; style < kStyleCount; ++style) {
    if (debt(style) < debt(best)) best = style;
  }
  return static_cast<Style>(best);
}

const Word& RandomTests::write(Style style, double work) {
  const auto size = static_cast<double>(target_->transition_count());
  if (style != Style::kSuspect || size > kMostPlannedTransitions || work >= kPlannedWork * size)
    return writer_.write(style);
  if (!planner_) planner_.emplace(*target_, seen_, reset_cost_, random_);
  return planner_->write();
}

double RandomTests::add(Style style, const Word& test) {
  batch_.push_back({test, target_->machine().run(test)});
  styles_.push_back(style);
  return work_of(test);
}

std::span<const Query> RandomTests::batch(double limit) {
  batch_.clear();
  styles_.clear();
  Records records = records_;
  for (double work = work_;
       work < limit && batch_.size() < std::clamp(passes_, kSmallestBatch, kLargestBatch);) {
    const Style style = next_style(records);
    const double added = add(style, write(style, work));
    work += added;
    records[static_cast<std::size_t>(style)].work += added;
  }
  return batch_;
}

std::span<const Query> RandomTests::repeats(double limit, bool everywhere) {
  batch_.clear();
  styles_.clear();
  for (double work = work_; work < limit && batch_.size() < kLargestBatch &&
                            (everywhere ? writer_.repeats_left() : writer_.kinds_of_repeats_left()) > 0;)
    work += add(Style::kRepeats, writer_.write(Style::kRepeats));
  return batch_;
}

void RandomTests::count(std::size_t passes) {
  for (std::size_t at = 0; at < passes; ++at) {
    work_ += work_of(batch_[at].inputs);
    records_[static_cast<std::size_t>(styles_[at])].work += work_of(batch_[at].inputs);
  }
  passes_ += passes;
}

void RandomTests::failed(WordView counterexample) {
  std::size_t at = 0;
  while (!is_prefix(counterexample, batch_[at].inputs)) ++at;
  count(at);
  const auto work = static_cast<double>(counterexample.size() + 1);
  work_ += work;
  Record& winner = records_[static_cast<std::size_t>(styles_[at])];
  winner.work += work;
  winner.wins +=
      std::min(kMostWinsAtOnce, work_ / (kWorkPerWin * static_cast<double>(target_->transition_count())));
  for (Record& record : records_) record = {record.work * kMemory, record.wins * kMemory};
}

}  // namespace misstep
