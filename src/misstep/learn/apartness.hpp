#pragma once

#include <span>
#include <utility>
#include <vector>

#include "misstep/model/run_tree.hpp"

namespace misstep {

/// Compares nodes of an observation tree. Two are apart if some word has been observed after both, with
/// different outputs: they are then different states of the box.
class Apartness {
 public:
  using Node = RunTree::Node;

  explicit Apartness(const RunTree& tree) : tree_(tree) {}

  /// Takes time in proportion to what the two subtrees share. Put the smaller first.
  [[nodiscard]] bool apart(Node a, Node b);

  /// A word observed after `chosen` that tells it from `rivals` cheaply, and the outputs after `chosen`. It
  /// is empty if no rival is apart. Its cost is its length, and `run_cost` for each further run that the
  /// rivals left over are likely to need. Branch and bound, breadth first, cut short once it has done much
  /// work.
  [[nodiscard]] Run separate(Node chosen, std::span<const Node> rivals, double run_cost);

 private:
  /// A word after the chosen node, and where it has led the rivals that agree so far.
  struct Branch {
    Node node;
    Id length;
    Id ruled_out;
    Id first;  // in `cursors_`
    Id count;
  };

  Branch step(const Branch& branch, Node child);

  const RunTree& tree_;
  std::vector<std::pair<Node, Node>> pairs_;
  std::vector<Branch> branches_;
  std::vector<Node> cursors_;
};

/// The run from `top` down to `node`.
[[nodiscard]] Run run_between(const RunTree& tree, RunTree::Node top, RunTree::Node node);

}  // namespace misstep
