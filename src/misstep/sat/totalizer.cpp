#include "misstep/sat/totalizer.hpp"

#include <algorithm>

namespace misstep::sat {

Totalizer::Totalizer(Solver& solver, std::span<const Literal> literals) : solver_(&solver) {
  for (const Literal literal : literals) nodes_.push_back({.more_than = {literal}});
  for (std::size_t left = 0; left + 1 < nodes_.size(); left += 2) {
    nodes_.push_back({left, left + 1, nodes_[left].leaves + nodes_[left + 1].leaves});
  }
}

Literal Totalizer::at_most(std::size_t bound) {
  if (nodes_.empty() || bound >= nodes_.back().leaves) return kTrue;
  if (bound >= nodes_.back().more_than.size()) {
    for (Node& node : nodes_) extend(node, std::min(bound + 1, node.leaves));
  }
  return -nodes_.back().more_than[bound];
}

void Totalizer::extend(Node& node, std::size_t outputs) {
  const auto at_least = [](const Node& child, std::size_t count) {
    return count == 0 ? kTrue : child.more_than[count - 1];
  };
  const Node& left = nodes_[node.left];
  const Node& right = nodes_[node.right];
  while (node.more_than.size() < outputs) {
    node.more_than.push_back(solver_->fresh());
    const std::size_t sum = node.more_than.size();
    for (std::size_t part = sum - std::min(sum, right.leaves); part <= std::min(sum, left.leaves); ++part) {
      solver_->add({-at_least(left, part), -at_least(right, sum - part), node.more_than.back()});
    }
  }
}

}  // namespace misstep::sat
