#pragma once

#include <optional>
#include <span>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// A shortest separating word for every pair of states, in O(m log n) time and O(n) space for n states and
/// m transitions: Smetsers, Moerman and Jansen, "Minimal separating sequences for all pairs of states"
/// (2016).
///
/// The leaves are the classes of equivalent states, and the word of an inner node separates the states below
/// one child from those below the other. We depart from the paper in splitting in two: the smaller child of
/// each node is a splitter, as in Hopcroft's algorithm, and taking nodes oldest first keeps words shortest.
///
/// In a partial machine, leaving an input open counts as an answer of its own. The classes are then those
/// that may be merged, but a word may end in an open input: use `PairTable` for words that can be sent.
class SplittingTree {
 public:
  explicit SplittingTree(const Mealy& machine, const Budget& budget = Budget());

  [[nodiscard]] Id class_count() const { return static_cast<Id>(leaf_.size()); }
  [[nodiscard]] Id class_of(State state) const { return class_[state]; }

  /// A shortest word on which `p` and `q` differ, or nothing if they are equivalent.
  [[nodiscard]] std::optional<Word> separate(State p, State q) const;
  /// A shortest word on which some two of `states` differ, or nothing if all are equivalent.
  [[nodiscard]] std::optional<Word> separate(std::span<const State> states) const;
  /// Fewer words than there are classes, which together separate every two. None is a prefix of another.
  [[nodiscard]] std::vector<Word> characterisation_set(const Budget& budget = Budget()) const;

 private:
  class Builder;

  struct Node {
    Id parent = kNone;
    Id word = kNone;
  };
  // A word is an input and then an older word.
  struct Link {
    Input input = kNone;
    Id rest = kNone;
  };

  [[nodiscard]] Word spell(Id word) const;

  std::vector<Node> nodes_;  // parents first
  std::vector<Link> words_;
  std::vector<Id> class_;     // by state
  std::vector<Id> leaf_;      // by class
  std::vector<Id> position_;  // by state: its place in the order of the leaves
};

}  // namespace misstep
