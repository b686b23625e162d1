#include "misstep/game/sure_win.hpp"

#include <vector>

namespace misstep {
namespace {

/// The strategy that makes the choice `best[belief]` at each belief that it reaches.
Strategy follow(const Beliefs& beliefs, const std::vector<Id>& best) {
  Strategy strategy;
  std::vector<Id> node_of(beliefs.size(), kNone);
  std::vector<Id> order{0};
  node_of[0] = 0;
  const auto number = [&](const Strategy::Branch& branch) {
    if (node_of[branch.to] == kNone) {
      node_of[branch.to] = order.size();
      order.push_back(branch.to);
    }
    return node_of[branch.to];
  };
  while (strategy.nodes.size() < order.size()) {
    strategy.nodes.push_back(beliefs.node_for(beliefs.choices()[best[order[strategy.nodes.size()]]], number));
  }
  return strategy;
}

}  // namespace

std::optional<SureWin> sure_win(const Beliefs& beliefs) {
  const std::vector<Beliefs::Choice>& choices = beliefs.choices();
  std::vector<Id> best(beliefs.size(), kNone);
  std::vector<Id> steps(beliefs.size());
  std::vector<Id> won;
  const auto win_by = [&](Id choice, Id within) {
    const Id belief = choices[choice].belief;
    if (best[belief] != kNone) return;
    best[belief] = choice;
    steps[belief] = within;
    won.push_back(belief);
  };
  std::vector<Id> open_branches;
  for (Id choice = 0; choice < choices.size(); ++choice) {
    open_branches.push_back(choices[choice].branch_count);
    if (open_branches.back() == 0) win_by(choice, 1);
  }
  const ArcsInto<Id> into = beliefs.choices_into();
  for (std::size_t at = 0; at < won.size(); ++at) {
    for (const Id choice : into.of(won[at])) {
      if (--open_branches[choice] == 0) win_by(choice, steps[won[at]] + 1);
    }
  }
  if (best[0] == kNone) return std::nullopt;
  return SureWin{follow(beliefs, best), steps[0]};
}

}  // namespace misstep
