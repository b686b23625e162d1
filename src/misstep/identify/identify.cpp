#include "misstep/identify/identify.hpp"

#include <algorithm>
#include <numeric>

#include "misstep/identify/splitting_tree.hpp"

namespace misstep {
namespace {

void identify_each_state(const Mealy& machine, const Budget& budget, Identification& result) {
  result.states.resize(result.options.state ? 1 : machine.state_count());
  std::iota(result.states.begin(), result.states.end(), result.options.state.value_or(0));
  result.by_state = unique_sequences(machine, result.states, result.options.max_work, budget);
  const auto any = [&](std::optional<bool> answer) {
    return std::any_of(result.by_state.begin(), result.by_state.end(),
                       [&](const Experiment& experiment) { return experiment.exists == answer; });
  };
  if (any(false) || !any(std::nullopt)) result.exists = !any(false);
}

/// Two equivalent states are the plainest reason why states cannot be told apart.
void prefer_equivalent_pair(const Mealy& machine, const Budget& budget, Identification& result) {
  const std::vector<State> partners = equivalent_partners(machine, budget);
  const auto found =
      std::find_if(partners.begin(), partners.end(), [](State partner) { return partner != kNone; });
  if (found == partners.end()) return;
  result.experiment.confused = {static_cast<State>(found - partners.begin()), *found};
  result.confused_are_equivalent = true;
}

}  // namespace

Identification identify(const Mealy& machine, const IdentifyOptions& options, const Budget& budget) {
  Identification result{.options = options};
  if (options.by == IdentifyBy::kUio) {
    identify_each_state(machine, budget, result);
    return result;
  }
  const Aim aim = options.by == IdentifyBy::kHoming ? Aim::kHome
                  : options.by == IdentifyBy::kSync ? Aim::kSynchronise
                                                    : Aim::kDistinguish;
  if (options.by == IdentifyBy::kAdaptive) {
    result.tree = adaptive_sequence(machine, budget);
    result.experiment = adaptive_verdict(machine, result.tree, options.max_work, budget);
  } else {
    result.experiment = preset_experiment(machine, aim, options.max_work, budget);
  }
  result.exists = result.experiment.exists;
  if (result.exists != false || budget.spent()) return result;
  if (aim == Aim::kDistinguish) {
    prefer_equivalent_pair(machine, budget, result);
  } else {
    result.confused_are_equivalent = !SplittingTree(machine, budget).separate(result.experiment.confused);
  }
  return result;
}

}  // namespace misstep
