#pragma once

#include <cstdint>
#include <vector>

#include "misstep/model/mealy.hpp"

namespace misstep {

/// What the tests written so far show of any system that passes them: the tree of their prefixes, in which
/// words that are proved to reach the same state of the system share a node.
///
/// The words of the state cover are the *basis*, and their nodes have the numbers of their states. A
/// transition is *proved* if it leads from the basis to the basis. Behind every other one hangs a finite
/// tree. Each test is parked at the node where it ends, so that it can be taken up and made longer.
///
/// Simão, Petrenko and Yevtushenko, "On reducing test length for FSMs with extra states" (2012).
class ConvergenceGraph {
 public:
  using Node = Id;

  /// Holds the basis and no transition. `machine` must outlive the graph.
  explicit ConvergenceGraph(const Mealy& machine);

  [[nodiscard]] const Mealy& machine() const { return machine_; }
  [[nodiscard]] bool in_basis(Node node) const { return node < machine_.state_count(); }
  [[nodiscard]] bool proved(State from, Input input) const { return in_basis(child(from, input)); }
  /// The state of the model that the words of `node` reach.
  [[nodiscard]] State state(Node node) const { return nodes_[node].state; }

  /// The node after `input`, or `kNone` if no test goes there.
  [[nodiscard]] Node child(Node node, Input input) const {
    ++work_;
    if (in_basis(node)) return rows_[std::size_t{node} * machine_.input_count() + input];
    Node next = nodes_[node].first_child;
    while (next != kNone && nodes_[next].input != input) next = nodes_[next].sibling;
    return next;
  }
  [[nodiscard]] bool is_leaf(Node node) const { return !in_basis(node) && nodes_[node].first_child == kNone; }
  /// The node after `word`, or `kNone`.
  [[nodiscard]] Node find(Node from, WordView word) const;
  /// Calls `visit(input, child)` for each child. It must not change the graph.
  template <class Visit>
  void for_each_child(Node node, Visit&& visit) const {
    for (Node next = nodes_[node].first_child; next != kNone; next = nodes_[next].sibling) {
      visit(nodes_[next].input, next);
    }
    for (Input input = 0; in_basis(node) && input < machine_.input_count(); ++input) {
      if (const Node next = child(node, input); next != kNone) visit(input, next);
    }
  }

  /// The node after `word`, which the model must define. Adds what is missing.
  Node extend(Node from, WordView word);
  /// Marks a transition as proved, and folds what hung behind it into the basis.
  void prove(State from, Input input);

  /// Whether `node` was marked as apart from the basis nodes of all other states. Folding keeps the mark.
  [[nodiscard]] bool identified(Node node) const { return nodes_[node].identified; }
  void mark_identified(Node node) { nodes_[node].identified = true; }
  /// Keeps those of `rivals` that are not apart from `node`: no word that tests apply after both is answered
  /// differently. No cycle may be reachable from `node`.
  void keep_not_apart(Node node, std::vector<Node>& rivals) const;
  [[nodiscard]] bool apart(Node node, Node rival) const;

  [[nodiscard]] bool has_test(Node node) const { return nodes_[node].first_test != kNone; }
  void park(Id test, Node node);
  /// Removes and returns a test that is parked at `node`.
  Id take_test(Node node);

  /// Steps taken so far: a measure of effort that is the same on every run.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Entry {
    State state = kNone;
    Input input = kNone;
    Node first_child = kNone;  // outside the basis
    Node sibling = kNone;      // or the next free entry
    Id first_test = kNone;
    bool identified = false;
  };
  // A rival, and the node that it has reached.
  struct Follower {
    Id rival;
    Node node;
  };
  // A node to visit, and its followers.
  struct Stop {
    Node node;
    std::size_t first;
    std::size_t last;
  };

  void attach(Node parent, Node node);
  [[nodiscard]] Node allocate(State state, Input input);

  const Mealy& machine_;
  std::vector<Entry> nodes_;
  std::vector<Node> rows_;     // the children of the basis
  std::vector<Id> next_test_;  // by test: another at the same node
  Node free_ = kNone;
  mutable std::uint64_t work_ = 0;
  mutable std::vector<Follower> followers_;
  mutable std::vector<Stop> stops_;
  mutable std::vector<Node> one_rival_;
};

}  // namespace misstep
