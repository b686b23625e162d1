#pragma once

#include <optional>

#include "misstep/learn/teacher.hpp"
#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// What a learner has seen, as a tree, and its way to see more. What is in the tree is never asked again,
/// except on the way to something new; an answer that changes then throws `Contradiction`.
class Observations {
 public:
  using Node = RunTree::Node;

  Observations(Teacher& teacher, Id input_count) : teacher_(teacher), tree_(input_count) {}

  [[nodiscard]] const RunTree& tree() const { return tree_; }
  [[nodiscard]] std::uint64_t work() const { return teacher_.work(); }
  [[nodiscard]] const Names& outputs() const { return teacher_.driver().outputs(); }
  [[nodiscard]] const Budget& budget() const { return teacher_.driver().budget(); }

  /// Makes the tree hold `suffix` after `from`, up to the first output that differs from `expected`, which
  /// may be empty. Returns the node where it ends.
  Node ask(Node from, WordView suffix, WordView expected = {});

  /// Gives `suffix` after `from`, which `hypothesis` takes to be `state`. Returns the length of the shortest
  /// prefix of `suffix` on which they differ, or nothing. A large tree keeps only the tests that fail.
  std::optional<std::size_t> test(Node from, const Mealy& hypothesis, State state, WordView suffix);

  /// The observed run of `word`, after the box itself has made it once more.
  Run confirm(WordView word);

  /// An observed word whose last output `hypothesis`, which is complete, gets wrong. One pass over the tree.
  [[nodiscard]] std::optional<Word> conflict(const Mealy& hypothesis) const;

 private:
  struct Reach {
    Node node;
    std::size_t length;
    bool surprised;
  };

  Reach follow(Node from, WordView suffix, WordView expected, bool keep);

  Teacher& teacher_;
  RunTree tree_;
  Word inputs_;  // buffers
  Word outputs_;
  Word predicted_;
};

}  // namespace misstep
