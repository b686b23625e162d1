#include "misstep/learn/equivalence/proof.hpp"

#include <algorithm>
#include <cmath>

namespace misstep {
namespace {

constexpr double kMostChecksForTwoExtraStates = 300;
constexpr double kMostWorkForOneExtraState = 5e7;
/// Beyond this, the search for a small suite takes longer than a quick system takes for a streamed one.
constexpr double kMostChecksToSearch = 300'000;
/// `auto` has a table of all pairs of states.
constexpr Id kMostStatesToSearch = 5000;
constexpr double kMostInputsReused = 2e6;
/// Further attempts at a smaller suite save a few per cent, so they get time in proportion to its checks.
constexpr double kSearchEffortPerCheck = 2e-5;

/// The oldest runs of `seen`, up to about `inputs` in all.
std::vector<Word> runs_of(const RunTree& seen, double inputs) {
  std::vector<Word> runs;
  for (RunTree::Node node = 1; node < seen.size() && inputs > 0; ++node) {
    if (!seen.is_leaf(node)) continue;
    runs.push_back(seen.run_to(node).inputs);
    inputs -= static_cast<double>(runs.back().size());
  }
  return runs;
}

}  // namespace

ProofSizes::ProofSizes(const Mealy& hypothesis)
    : states_(hypothesis.state_count()), inputs_(hypothesis.input_count()) {
  const AccessTree access(hypothesis);
  for (const State state : access.order()) mean_depth_ += access.depth(state);
  mean_depth_ /= states_;
}

double ProofSizes::checks(Id extra_states) const { return states_ * std::pow(inputs_, extra_states + 1.0); }

SuiteSize ProofSizes::estimate(Id extra_states) const {
  return {checks(extra_states) / 3, checks(extra_states) * (mean_depth_ + extra_states + 2)};
}

double ProofSizes::work(Id extra_states) const {
  const SuiteSize size = estimate(extra_states);
  return size.tests + size.inputs;
}

Id ProofSizes::default_extra_states() const {
  if (checks(2) <= kMostChecksForTwoExtraStates) return 2;
  return work(1) <= kMostWorkForOneExtraState ? 1 : 0;
}

std::unique_ptr<Suite> missing_tests(const Mealy& hypothesis, Id extra_states, const RunTree& seen,
                                     double reset_cost, const Budget& budget) {
  if (hypothesis.state_count() > kMostStatesToSearch)
    return make_suite(hypothesis, {.method = Method::kHsi, .extra_states = extra_states}, budget);
  const double checks = ProofSizes(hypothesis).checks(extra_states);
  const bool streamed = checks > kMostChecksToSearch;
  const std::vector<Word> passed = runs_of(seen, streamed ? 0 : kMostInputsReused);
  return make_suite(hypothesis,
                    {.extra_states = extra_states,
                     .reset_cost = reset_cost,
                     .streamed = streamed,
                     .passed = passed,
                     .search_effort = std::min(1.0, kSearchEffortPerCheck * checks)},
                    budget);
}

}  // namespace misstep
