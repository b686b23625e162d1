#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep::discovery {

/// The most states of a model that is found.
inline constexpr Id kMostStates = 1000;

/// Words with common prefixes shared, and a count on each arc. Merging folds it into a graph.
///
/// Until then arc `n` leads to node `n`, and a parent has a lower number than its children. Arc 0 is unused.
class PrefixTree {
 public:
  struct Arc {
    Id symbol = kNone;
    Id from = kNone;  ///< before any merge
    Id to = kNone;
    Id next = kNone;  ///< of the same node
    Id count = 0;
    /// The output that leads the vote, and by how much (Boyer and Moore's majority vote).
    Output output = kNone;
    Id lead = 0;
  };

  /// Is told of two arcs that are about to become one, and may refuse.
  using Check = std::function<bool(const Arc& kept, const Arc& added)>;

  PrefixTree() : arcs_(1), first_(1, kNone) {}

  /// Counts `count` more steps from `node`, and returns the node after them.
  Id add(Id node, Id symbol, Id count, Output output = kNone);

  [[nodiscard]] Id size() const { return static_cast<Id>(first_.size()); }
  [[nodiscard]] const Arc& operator[](Id arc) const { return arcs_[arc]; }
  /// The first arc that leaves `node`, or `kNone`.
  [[nodiscard]] Id first(Id node) const { return first_[node]; }
  [[nodiscard]] Id find(Id node, Id symbol) const;

  /// Leads `arc` to `node`, and folds the tree that it led to into what follows `node`. Stops and returns
  /// false as soon as `check` does. Linear in the overlap of the two.
  bool merge(Id arc, Id node, const Check& check);
  /// Takes back the last merge, whole or stopped.
  void undo();

 private:
  void set(Id& place, Id value);
  void join(Arc& kept, const Arc& added);

  std::vector<Arc> arcs_;
  std::vector<Id> first_;  // by node
  std::vector<std::pair<Id*, Id>> journal_;
  std::vector<std::pair<Id, Id>> pending_;
};

/// The red-blue framework: Lang, Pearlmutter and Price, "Results of the Abbadingo One DFA learning
/// competition and a new evidence-driven state merging algorithm" (1998). Red nodes are the states so far,
/// and blue ones their other children. As in FlexFringe, the blue node with the most cases goes first.
///
/// `merge` gets the arc to it and the red nodes, and either merges it with one or returns false to make it
/// red. An arc with the symbol `end` is left alone, and becomes a loop. Nothing if it takes more than
/// `most_states`.
[[nodiscard]] std::optional<Mealy> merge_red_blue(
    PrefixTree& tree, Id symbols, Id end, Id most_states,
    const std::function<bool(Id arc, std::span<const Id> reds)>& merge, const Budget& budget);

}  // namespace misstep::discovery
