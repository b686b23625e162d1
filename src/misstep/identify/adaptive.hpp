#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// A decision tree of inputs. Each state of a machine, by the outputs that it gives, follows it to a leaf.
struct AdaptiveSequence {
  struct Node {
    Id parent = kNone;
    Output output = kNone;  ///< the answer to the parent's input that leads here
    Input input = kNone;    ///< `kNone` at a leaf
    Id first_child = 0;     ///< children are consecutive, in the order of their outputs
    Id child_count = 0;
  };

  std::vector<Node> nodes;  ///< the root first, parents before children
  std::vector<Id> leaf;     ///< by state; states with different leaves are told apart by `word` of either
  /// Empty if every state has a leaf of its own. Otherwise states that no experiment can all tell apart.
  std::vector<State> confused;

  [[nodiscard]] bool distinguishes() const { return confused.empty(); }
  /// The inputs on the way from the root to the leaf of `state`. They are defined from that state.
  [[nodiscard]] Word word(State state) const;
};

/// An adaptive distinguishing sequence if `machine` has one, and otherwise a tree that goes as far as it
/// can without merging two states that it has not told apart. `machine` may be partial, and need not be
/// minimal: an input is used only where every state in doubt defines it.
///
/// Lee and Yannakakis, "Testing finite-state machines: state identification and verification" (1994).
/// We depart from it in taking, wherever there is one, the single input that splits the states in doubt
/// most evenly. With n states and k inputs, the splitting tree takes O(k n^2) time and a word has fewer
/// than n^2 inputs. Throws `OutOfBudget`.
[[nodiscard]] AdaptiveSequence adaptive_sequence(const Mealy& machine, const Budget& budget = Budget());

}  // namespace misstep
