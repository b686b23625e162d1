#include "misstep/oracle/pruning.hpp"

#include <vector>

namespace misstep {

RunTree pruned(const RunTree& tree, const std::function<bool(RunTree::Node)>& dropped) {
  RunTree rest(tree.input_count());
  std::vector<RunTree::Node> copy(tree.size(), kNone);
  copy[RunTree::kRoot] = RunTree::kRoot;
  for (RunTree::Node node = 1; node < tree.size(); ++node) {
    const RunTree::Node parent = copy[tree.parent(node)];
    if (parent != kNone && !dropped(node))
      copy[node] = rest.extend(parent, tree.input(node), tree.output(node));
  }
  return rest;
}

bool seen_twice(const RunTree& tree, RunTree::Node node) {
  for (Id children = 0; !tree.is_leaf(node); children = 0) {
    tree.for_each_child(node, [&](RunTree::Node child) {
      node = child;
      ++children;
    });
    if (children > 1) return true;
  }
  return false;
}

}  // namespace misstep
