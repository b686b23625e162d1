#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "misstep/identify/separators.hpp"
#include "misstep/suite/chaining/partial_suite.hpp"

// What the methods that write a `PartialSuite` have in common.

namespace misstep {

/// A node of a partial suite's graph, which need not exist yet: a word after the basis node of a state.
struct Place {
  State from = kNone;
  Word path;

  /// The place after `word`.
  [[nodiscard]] Place then(WordView word) const;
};

/// Calls `visit` for each word of at most `length` inputs that is defined in `from`, after those that it is
/// a prefix of. Recurses `length` deep.
void for_each_word(const Mealy& machine, State from, Id length, const std::function<void(WordView)>& visit);

/// Calls `visit(state, input, target)` for each transition that is not proved when its turn comes.
template <class Visit>
void for_each_unproved(const PartialSuite& suite, const StateCover& cover, Visit&& visit) {
  const Mealy& machine = suite.graph().machine();
  for (const State state : cover.order()) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State target = machine.move(state, input).to;
      if (target != kNone && !suite.graph().proved(state, input)) visit(state, input, target);
    }
  }
}

/// A word that tests apply after some node, and where it leads.
struct Stem {
  Word word;
  ConvergenceGraph::Node node = kNone;
};

/// The shortest few stems of `node`, the empty one first.
[[nodiscard]] std::vector<Stem> stems(const ConvergenceGraph& graph, ConvergenceGraph::Node node);

/// A shortest word that separates `p` and `q` and either begins with `stem` or is a prefix of it. Empty if
/// there is none.
[[nodiscard]] Word separating_after(const Mealy& machine, const Separators& separators, State p, State q,
                                    WordView stem);

/// Makes two existing places apart, unless they are or the model has one state for both. Takes the cheapest
/// word among those that continue what tests apply after either. No cycle may be reachable from `a`.
void separate_nodes(PartialSuite& suite, const Separators& separators, const Place& a, const Place& b);

}  // namespace misstep
