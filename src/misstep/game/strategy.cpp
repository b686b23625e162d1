#include "misstep/game/strategy.hpp"

#include <algorithm>

namespace misstep {
namespace {

std::size_t shortest_period(const Word& cycle) {
  for (std::size_t period = 1; period < cycle.size(); ++period) {
    if (cycle.size() % period == 0 && std::equal(cycle.begin() + period, cycle.end(), cycle.begin()))
      return period;
  }
  return cycle.size();
}

}  // namespace

void Strategy::Node::lead(Output output, Id to) {
  if (output == kNone) {
    otherwise = to;
  } else {
    branches.push_back({output, to});
  }
}

Id Strategy::Node::after(Output output) const {
  for (const Branch& branch : branches) {
    if (branch.output == output) return branch.to;
  }
  return otherwise;
}

Strategy preset_strategy(const LoopingWord& lasso) {
  Strategy strategy;
  for (const Word* word : {&lasso.once, &lasso.repeated}) {
    for (const Input input : *word) {
      strategy.nodes.push_back({.input = input, .otherwise = static_cast<Id>(strategy.nodes.size() + 1)});
    }
  }
  if (!strategy.nodes.empty())
    strategy.nodes.back().otherwise = lasso.repeated.empty() ? kNone : lasso.once.size();
  return strategy;
}

LoopingWord lasso_of(const Strategy& strategy) {
  Word inputs;
  std::vector<Id> place(strategy.nodes.size(), kNone);
  Id node = strategy.nodes.empty() ? kNone : 0;
  for (; node != kNone && place[node] == kNone; node = strategy.nodes[node].otherwise) {
    place[node] = inputs.size();
    inputs.push_back(strategy.nodes[node].input);
  }
  if (node == kNone) return {.once = inputs};
  std::size_t start = place[node];
  const std::size_t period = shortest_period(Word(inputs.begin() + start, inputs.end()));
  while (start > 0 && inputs[start - 1] == inputs[start - 1 + period]) --start;
  const auto cycle = inputs.begin() + start;
  return {Word(inputs.begin(), cycle), Word(cycle, cycle + period)};
}

}  // namespace misstep
