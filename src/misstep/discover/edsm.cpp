#include "misstep/discover/edsm.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "misstep/discover/prefix_tree.hpp"

namespace misstep::discovery {
namespace {

/// How surprising an output is as the answer to an input, in nats. That two rare answers agree says more.
class Rarity {
 public:
  Rarity(const Sample& sample, std::span<const Step> steps, Id inputs) : nats_(inputs) {
    std::vector<double> counts(steps.size());
    std::vector<double> totals(inputs);
    for (const Sample::Trace& trace : sample.traces) {
      for (const Id event : trace.events) counts[event] += trace.count;
    }
    for (Id event = 0; event < steps.size(); ++event) totals[steps[event].input] += counts[event];
    for (Id event = 0; event < steps.size(); ++event) {
      const auto [input, output] = steps[event];
      if (nats_[input].size() <= output) nats_[input].resize(output + 1);
      // An input that always gets one answer still counts for a little.
      nats_[input][output] = static_cast<float>(std::log((1.05 * totals[input] + 1) / (counts[event] + 1)));
    }
  }

  double operator()(Input input, Output output) const { return nats_[input][output]; }

 private:
  std::vector<std::vector<float>> nats_;
};

/// Weighs one merge, arc by arc.
class Tally {
 public:
  Tally(double noise, const Rarity& rarity)
      : rarity_(rarity), noise_(noise), surprise_(noise > 0 ? -std::log(noise) : 0) {}

  /// Returns false once there are more disagreements than noise explains.
  bool add(const PrefixTree::Arc& kept, const PrefixTree::Arc& added) {
    // Odds of about 20,000 to 1 against chance, since there are thousands of arcs to go wrong in.
    constexpr double kMostSurprise = 10;
    ++compared_;
    if (kept.output == added.output) {
      agreement_ += rarity_(kept.symbol, kept.output);
      return true;
    }
    if (noise_ == 0) return false;
    const Id outvoted = std::min(kept.lead, added.lead);
    disagreements_ += 1;
    const double expected = 2 * noise_ * compared_;  // either side may be the wrong one
    return outvoted * surprise_ < kMostSurprise && disagreements_ <= 1 + expected + 3 * std::sqrt(expected);
  }

  [[nodiscard]] double compared() const { return compared_; }
  [[nodiscard]] double evidence() const { return agreement_ - disagreements_ * surprise_; }

 private:
  const Rarity& rarity_;
  double noise_;
  double surprise_;  // of one wrong output, in nats
  double compared_ = 0;
  double agreement_ = 0;
  double disagreements_ = 0;
};

/// Merges the node after `arc` with the red node that has the most evidence, if any will do.
bool merge_by_evidence(PrefixTree& tree, Id arc, std::span<const Id> reds, const Tally& blank) {
  // A trial stops here, which bounds the time. The merge that is made is checked to its end.
  constexpr double kEnoughCompared = 2000;
  std::vector<std::pair<double, Id>> ranked;
  for (const Id red : reds) {
    Tally tally = blank;
    bool agrees = true;
    tree.merge(arc, red, [&](const auto& kept, const auto& added) {
      agrees = tally.add(kept, added);
      return agrees && tally.compared() < kEnoughCompared;
    });
    tree.undo();
    if (agrees) ranked.emplace_back(-tally.evidence(), red);
  }
  std::ranges::sort(ranked);
  for (const auto& [rank, red] : ranked) {
    Tally tally = blank;
    if (tree.merge(arc, red, [&](const auto& kept, const auto& added) { return tally.add(kept, added); }))
      return true;
    tree.undo();
  }
  return false;
}

}  // namespace

std::optional<Mealy> edsm(const Sample& sample, std::span<const Step> steps, Id inputs, double noise,
                          Id most_states, const Budget& budget) {
  PrefixTree tree;
  for (const Sample::Trace& trace : sample.traces) {
    Id node = 0;
    for (const Id event : trace.events)
      node = tree.add(node, steps[event].input, trace.count, steps[event].output);
  }
  const Rarity rarity(sample, steps, inputs);
  const auto merge = [&](Id arc, std::span<const Id> reds) {
    return merge_by_evidence(tree, arc, reds, Tally(noise, rarity));
  };
  return merge_red_blue(tree, inputs, kNone, most_states, merge, budget);
}

}  // namespace misstep::discovery
