#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"
#include "misstep/sat/minimiser.hpp"

namespace misstep {

/// Least repairs by incremental SAT. The formula says less than the problem does, and grows where its
/// cheapest solution turns out not to be a repair, so its optimum is always a lower bound.
///
/// It holds only the runs that a candidate got wrong. A changed transition at first excuses the rest of every
/// run through it; only when a candidate relies on that does the transition get variables for its target and
/// output. A variable says that a run is in a state, and exists only for the states that it can be in.
class RepairFormula {
 public:
  /// `machine` and `runs` must outlive this.
  RepairFormula(const Mealy& machine, const RunTree& runs, const Budget& budget);

  /// Searches on for about `effort` nanoseconds. Returns a least repair that is not excluded, or nothing if
  /// the effort or the budget is spent or the search has `finished`. Throws `OutOfBudget` if memory is.
  [[nodiscard]] std::optional<std::vector<Change>> next(std::size_t most, std::uint64_t effort);
  /// No further repair has at most the last `most` changes.
  [[nodiscard]] bool finished() const { return finished_; }
  /// Changes needed by any repair that `next` has not returned.
  [[nodiscard]] std::size_t lower_bound() const { return minimiser_.lower_bound(); }

 private:
  using Node = RunTree::Node;
  using Literal = sat::Literal;
  using Key = std::pair<State, Input>;

  struct Place {
    Node node;
    State state;
    Literal reached;
  };

  struct Transition {
    Literal changed = sat::kFalse;
    std::vector<Literal> targets;       // by state; empty while a change excuses the runs through it
    std::map<Output, Literal> outputs;  // of those seen there
    std::vector<Place> steps;           // that may take it, with the state before
  };

  Transition& transition(Key key);
  Literal reached(Node node, State state);
  Literal gives(Transition& transition, Output output);
  void add_step(const Place& step);
  void add_targets(const Transition& transition, const Place& step);
  void add_pending();
  void add_run(Node last);
  void spell_out(Key key);
  [[nodiscard]] Mealy::Move chosen_move(const Transition& transition) const;
  [[nodiscard]] std::vector<Node> failures(const std::vector<Change>& changes) const;
  void exclude(const std::vector<Change>& changes);

  const Mealy& machine_;
  const RunTree& runs_;
  sat::Solver solver_;
  sat::Minimiser minimiser_;
  std::map<Key, Transition> transitions_;
  std::unordered_map<Node, std::map<State, Literal>> nodes_;  // those in the formula
  std::vector<Place> pending_;                                // steps whose clauses are still to be added
  bool finished_ = false;
};

}  // namespace misstep
