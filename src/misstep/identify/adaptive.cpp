#include "misstep/identify/adaptive.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/identify/lee_yannakakis_tree.hpp"

namespace misstep {
namespace {

/// The states that follow the tree to `node`, and where each of them is by then.
struct Branch {
  Id node = 0;
  std::vector<State> starts;
  std::vector<State> currents;
};

/// Gives the node of `here` its input and its children, and adds them to `open`.
void grow(const Mealy& machine, const Branch& here, Input input, AdaptiveSequence& tree,
          std::vector<Branch>& open) {
  std::vector<std::tuple<Output, State, State>> answers;
  for (std::size_t at = 0; at < here.starts.size(); ++at) {
    const Mealy::Move& move = machine.move(here.currents[at], input);
    answers.emplace_back(move.output, here.starts[at], move.to);
  }
  if (!std::is_sorted(answers.begin(), answers.end())) std::sort(answers.begin(), answers.end());
  tree.nodes[here.node].input = input;
  tree.nodes[here.node].first_child = tree.nodes.size();
  Output last = kNone;
  for (const auto& [output, start, current] : answers) {
    if (std::exchange(last, output) != output) {
      open.push_back({.node = static_cast<Id>(tree.nodes.size())});
      tree.nodes.push_back({.parent = here.node, .output = output});
      ++tree.nodes[here.node].child_count;
    }
    open.back().starts.push_back(start);
    open.back().currents.push_back(current);
  }
}

}  // namespace

Word AdaptiveSequence::word(State state) const {
  Word inputs;
  for (Id node = nodes[leaf[state]].parent; node != kNone; node = nodes[node].parent) {
    inputs.push_back(nodes[node].input);
  }
  std::reverse(inputs.begin(), inputs.end());
  return inputs;
}

AdaptiveSequence adaptive_sequence(const Mealy& machine, const Budget& budget) {
  LeeYannakakisTree splits(machine, budget);
  AdaptiveSequence tree{
      .nodes = {{}}, .leaf = std::vector<Id>(machine.state_count()), .confused = splits.stuck()};
  std::sort(tree.confused.begin(), tree.confused.end());
  std::vector<State> all(machine.state_count());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Branch> open{{0, all, all}};
  while (!open.empty()) {
    budget.check();
    if (tree.nodes.size() * sizeof(AdaptiveSequence::Node) > budget.memory() / 2) {
      throw OutOfBudget("the adaptive sequence does not fit in memory");
    }
    const Branch here = std::move(open.back());
    open.pop_back();
    const Input input = here.starts.size() > 1 ? splits.next_input(here.currents) : kNone;
    if (input != kNone) {
      grow(machine, here, input, tree, open);
    } else {
      for (const State start : here.starts) tree.leaf[start] = here.node;
    }
  }
  return tree;
}

}  // namespace misstep
