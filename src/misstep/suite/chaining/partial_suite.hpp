#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "misstep/suite/chaining/convergence_graph.hpp"
#include "misstep/suite/state_cover.hpp"

namespace misstep {

/// A suite that is being written. Asked to apply a word in a state, it makes a test longer if that is cheaper
/// than a new one, walking there over proved transitions.
class PartialSuite {
 public:
  /// Starts with `tests` and the words of the cover, and knows what `passed` shows. The other arguments must
  /// outlive it.
  PartialSuite(const Mealy& machine, const StateCover& cover, const Detours& detours,
               std::vector<Word> tests = {}, std::span<const Word> passed = {});

  [[nodiscard]] const ConvergenceGraph& graph() const { return graph_; }
  [[nodiscard]] std::uint64_t work() const { return graph_.work() + work_; }
  /// Counts steps that were taken elsewhere as work.
  void charge(std::uint64_t steps) { work_ += steps; }

  /// Makes sure that a test applies `word` in the basis node of `from`.
  void add(State from, WordView word);
  /// Roughly what `add` would cost, the detour back to `from` included. Zero if nothing is missing.
  [[nodiscard]] double price(State from, WordView word) const;
  /// The caller has the tests that prove this transition.
  void prove(State from, Input input);
  void mark_identified(ConvergenceGraph::Node node) { graph_.mark_identified(node); }

  /// The state that the test last made longer is known to reach, and the unproved input that it takes there,
  /// or `kNone` if it ends there.
  [[nodiscard]] std::pair<State, Input> frontier() const;

  [[nodiscard]] const std::vector<Word>& tests() const { return tests_; }
  /// The tests that were added or made longer since the last call, some more than once.
  [[nodiscard]] std::vector<Id> take_changed() { return std::exchange(changed_, {}); }
  /// One may be a prefix of another.
  [[nodiscard]] std::vector<Word> take_tests() { return std::move(tests_); }

 private:
  // The last node on a word's way at which a test may take the word up: in the basis, or where one is parked.
  struct Foothold {
    ConvergenceGraph::Node node;
    std::size_t done;  // inputs before it
  };
  struct Link {
    State from;
    Input input;
  };
  // A state on a backward search, and its first step towards the goal.
  struct Approach {
    State state;
    Id distance;
    Id next;  // in `approaches_`
    Input input;
  };

  /// `node` is `kNone` if the graph holds all of `word`.
  [[nodiscard]] Foothold foothold(State from, WordView word) const;
  /// A test that ends in `state`, and is not parked.
  Id bring_test_to(State state);
  void widen_search();

  ConvergenceGraph graph_;
  const StateCover& cover_;
  const Detours& detours_;
  std::vector<Word> tests_;
  std::vector<Id> changed_;
  std::vector<std::vector<Link>> links_;  // by state: a proved transition from each other state that has one
  std::vector<Approach> approaches_;      // the last search, nearest first; kept while it is valid
  std::size_t widened_ = 0;
  std::vector<Id> searched_in_;  // by state
  Id search_ = 0;
  State last_from_ = 0;
  Word last_word_;
  std::uint64_t work_ = 0;
};

}  // namespace misstep
