#pragma once

#include <vector>

#include "misstep/identify/identifiers.hpp"

namespace misstep {

/// Sets of words as tries in one table. A node's children are listed by rising input.
class SuffixTries {
 public:
  struct Root {
    Id node = kNone;
    double words = 0;
    double inputs = 0;  ///< in all its words
  };

  /// Adds a trie for each set.
  std::vector<Root> add(const Identifiers& sets);

  [[nodiscard]] bool is_leaf(Id node) const { return nodes_[node].child == kNone; }

  /// The node after `input`, or `kNone`.
  [[nodiscard]] Id child(Id node, Input input) const {
    const Id found = child_from(node, input);
    return found != kNone && nodes_[found].input == input ? found : kNone;
  }

  /// The least input of a child that is not below `input`, or `kNone`.
  [[nodiscard]] Input input_from(Id node, Input input) const {
    const Id found = child_from(node, input);
    return found == kNone ? kNone : nodes_[found].input;
  }

 private:
  struct Node {
    Input input = kNone;
    Id child = kNone;
    Id sibling = kNone;
  };

  [[nodiscard]] Id child_from(Id node, Input input) const {
    Id at = nodes_[node].child;
    while (at != kNone && nodes_[at].input < input) at = nodes_[at].sibling;
    return at;
  }

  std::vector<Node> nodes_;
};

}  // namespace misstep
