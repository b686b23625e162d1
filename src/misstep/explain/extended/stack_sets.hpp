#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/model/word.hpp"

namespace misstep {

/// Sets of stacks, as one acyclic automaton that reads a stack from its top. Equal sets have equal numbers,
/// and sets that differ only near the top share all that lies below, so a push costs the same at any depth.
class StackSets {
 public:
  using Set = Id;
  static constexpr Set kNoStack = 0;
  static constexpr Set kEmptyStack = 1;
  static constexpr Set kEveryStack = 2;

  StackSets();

  /// `branches` holds symbols in rising order, each followed by the non-empty set that it is pushed on.
  [[nodiscard]] Set pushed(WordView branches);
  [[nodiscard]] Set pushed(Id symbol, Set below);
  /// What is left of the stacks of `set` that have `symbol` on top.
  [[nodiscard]] Set popped(Set set, Id symbol) const;
  [[nodiscard]] Set united(Set a, Set b);
  [[nodiscard]] bool includes(Set set, Set part) { return united(set, part) == set; }
  [[nodiscard]] bool has_empty_stack(Set set) const { return nodes_[set][0] != 0; }
  /// One stack of a set that has some, with its top last.
  [[nodiscard]] Word some_stack(Set set) const;

  [[nodiscard]] std::size_t bytes() const { return nodes_.bytes() + unions_.size() * sizeof(Union); }
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Union {
    Set a = kNoStack;
    Set b = kNoStack;
    Set both = kNoStack;
  };

  // A union under way: how far the branches of each set are merged, and where the result starts in
  // `letters_`.
  struct Merge {
    Set a;
    Set b;
    std::size_t start;
    std::size_t in_a = 1;
    std::size_t in_b = 1;
  };

  [[nodiscard]] Union& slot(Set a, Set b);
  [[nodiscard]] Set known_union(Set a, Set b);
  void begin_merge(Set a, Set b);
  [[nodiscard]] bool merge_branches();
  [[nodiscard]] Set end_merge();

  WordTable nodes_;            // whether the empty stack is in the set, and then its branches
  std::vector<Union> unions_;  // a cache that forgets
  std::vector<Merge> merges_;
  Word letters_;
  std::uint64_t work_ = 0;
};

}  // namespace misstep
