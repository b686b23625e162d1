#include "misstep/suite/state_counting.hpp"

#include <algorithm>
#include <numeric>

#include "misstep/identify/pairs.hpp"

namespace misstep {

SeparableSets separable_sets(const Mealy& minimal, const Budget& budget) {
  const Id states = minimal.state_count();
  if (minimal.complete()) return {{states}, std::vector(states, std::vector<Id>{0})};
  const PairTable pairs(minimal, budget);
  std::vector<Id> degree(states);
  for (State p = 0; p < states; ++p) {
    for (State q = 0; q < states; ++q) degree[p] += pairs.separable(p, q) ? 1 : 0;
  }
  std::vector<State> order(states);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](State p, State q) { return degree[p] > degree[q]; });

  SeparableSets sets{.sets_of = std::vector<std::vector<Id>>(states)};
  for (const State seed : order) {
    if (!sets.sets_of[seed].empty()) continue;
    budget.check();
    std::vector<State> members{seed};
    for (const State state : order) {
      if (std::all_of(members.begin(), members.end(),
                      [&](State member) { return pairs.separable(state, member); })) {
        members.push_back(state);
      }
    }
    for (const State member : members) sets.sets_of[member].push_back(static_cast<Id>(sets.sizes.size()));
    sets.sizes.push_back(static_cast<Id>(members.size()));
  }
  return sets;
}

}  // namespace misstep
