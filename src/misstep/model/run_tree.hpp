#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "misstep/model/word.hpp"

namespace misstep {

/// Observed runs of a deterministic system, with common prefixes shared. A node is an input word, and holds
/// the output that answered its last input. Nodes are numbered as they are added, parents first.
///
/// A node with one child links to it, and one with more has a row of `input_count` links: 16 bytes a node
/// along the chains that most runs end in, and one look-up for a child everywhere.
class RunTree {
 public:
  using Node = Id;
  static constexpr Node kRoot = 0;

  explicit RunTree(Id input_count) : input_count_(input_count), nodes_(1) {}

  [[nodiscard]] Id input_count() const { return input_count_; }
  [[nodiscard]] Id size() const { return static_cast<Id>(nodes_.size()); }
  [[nodiscard]] std::size_t bytes() const {
    return nodes_.size() * sizeof(Entry) + rows_.size() * sizeof(Node);
  }

  [[nodiscard]] Node parent(Node node) const { return nodes_[node].parent; }
  [[nodiscard]] Input input(Node node) const { return nodes_[node].input; }
  [[nodiscard]] Output output(Node node) const { return nodes_[node].output; }
  [[nodiscard]] bool is_leaf(Node node) const { return nodes_[node].below == kNone; }

  /// The node after `input`, or `kNone`.
  [[nodiscard]] Node child(Node node, Input input) const {
    const Id below = nodes_[node].below;
    if (below == kNone) return kNone;
    if (below >= kRow) return rows_[below - kRow + input];
    return nodes_[below].input == input ? below : kNone;
  }

  /// Calls `visit(child)` for each child, in the order of their inputs. It must not change the tree.
  template <class Visit>
  void for_each_child(Node node, Visit&& visit) const {
    const Id below = nodes_[node].below;
    if (below < kRow) {
      visit(below);
    } else if (below != kNone) {
      for (const Node next : std::span(rows_).subspan(below - kRow, input_count_)) {
        if (next != kNone) visit(next);
      }
    }
  }

  /// The node after `word`, or `kNone`.
  [[nodiscard]] Node find(WordView word, Node from = kRoot) const;
  /// The run that ends in `node`.
  [[nodiscard]] Run run_to(Node node) const;

  /// Adds a child that `node` does not have yet.
  Node extend(Node node, Input input, Output output);
  /// Records a run. If it contradicts an earlier one, changes nothing and returns that one, up to the
  /// input that was answered differently.
  [[nodiscard]] std::optional<Run> add(WordView inputs, WordView outputs);

 private:
  static constexpr Id kRow = Id{1} << 31;

  struct Entry {
    Node parent = kNone;
    Input input = kNone;
    Output output = kNone;
    Id below = kNone;  // the only child, or kRow plus the start of a row
  };

  Id input_count_;
  std::vector<Entry> nodes_;
  std::vector<Node> rows_;
};

}  // namespace misstep
