#include "misstep/oracle/flakiness.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace misstep {
namespace {

constexpr int kQuickRuns = 6;
constexpr std::size_t kEarlierRuns = 12;
constexpr int kConfirmations = 3;
constexpr std::size_t kPausedInputs = 3;

class Experiments {
 public:
  Experiments(Pool& pool, const Word& inputs) : pool_(pool), inputs_(inputs) {}

  Word after(WordView earlier) {
    pool_.run(earlier);
    return pool_.run(inputs_);
  }

  /// Whether the run after `earlier` is always another than the run after itself.
  bool depends_on(WordView earlier) {
    const Word odd = after(earlier);
    for (int time = 0; time < kConfirmations; ++time) {
      if (after(inputs_) == odd || after(earlier) != odd) return false;
    }
    return true;
  }

  Word with_pauses(double seconds) {
    Word outputs;
    pool_.reset();
    for (std::size_t at = 0; at < inputs_.size(); ++at) {
      if (at + kPausedInputs >= inputs_.size()) wait(seconds);
      outputs.push_back(pool_.step(inputs_[at]));
    }
    return outputs;
  }

 private:
  void wait(double seconds) const {
    constexpr double kNap = 0.05;
    for (const double end = now() + seconds; now() < end; pool_.budget().check())
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(kNap, end - now())));
  }

  Pool& pool_;
  const Word& inputs_;
};

std::vector<Word> latest_runs(const RunTree& tree) {
  std::vector<Word> runs;
  for (RunTree::Node node = tree.size() - 1; node > 0 && runs.size() < kEarlierRuns; --node) {
    if (tree.is_leaf(node)) runs.push_back(tree.run_to(node).inputs);
  }
  return runs;
}

FlakyCause experiment(Oracle& oracle, const Disagreement& runs) {
  using Kind = FlakyCause::Kind;
  const Word& inputs = runs.first.inputs;
  Experiments experiments(oracle.pool(), inputs);
  const double start = now();
  std::vector<Word> quick;
  while (quick.size() < kQuickRuns) quick.push_back(oracle.pool().run(inputs));
  const double each = (now() - start) / kQuickRuns;

  std::vector<Word> earlier = latest_runs(oracle.tree());
  for (Input input = 0; input < std::min<Id>(oracle.tree().input_count(), kEarlierRuns); ++input)
    earlier.push_back({input});
  std::ranges::stable_sort(earlier, {}, &Word::size);
  for (const Word& run : earlier) {
    if (experiments.depends_on(run)) return {Kind::kLeakingReset, run};
  }

  // A timer that has shown at this pace is not much longer than many thousands of runs.
  const double pause = std::max(3 * each, std::min(1.0, 20'000 * each));
  const Word slow = experiments.with_pauses(pause);
  if (2 * std::ranges::count(quick, slow) < kQuickRuns && experiments.with_pauses(pause) == slow &&
      experiments.after(inputs) != slow)
    return {.kind = Kind::kTimer, .seconds = pause};
  const bool steady = std::ranges::count(quick, slow) == kQuickRuns;
  return {steady && slow != runs.first.outputs ? Kind::kLastingChange : Kind::kNoise};
}

}  // namespace

FlakyCause guess_cause(Oracle& oracle, const Disagreement& runs) {
  try {
    return experiment(oracle, runs);
  } catch (const NoVerdict&) {
    return {};
  }
}

}  // namespace misstep
