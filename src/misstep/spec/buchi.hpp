#pragma once

#include <span>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/spec/fair_cycles.hpp"
#include "misstep/spec/formula.hpp"
#include "misstep/spec/state_space.hpp"

namespace misstep {

/// The infinite words of which a formula holds: those that label a path from state 0 on which no promise is
/// put off for ever. Every arc leads to a state from which some word is accepted. So, seen as a space of
/// finite words, it holds those that can still be continued rightly.
///
/// A state is a set of subformulas still owed, and a promise is an `U` that has to be fulfilled: the tableau
/// of Couvreur, "On-the-fly verification of linear temporal logic" (1999). It may be exponential in the
/// formula.
class Buchi final : public StateSpace {
 public:
  /// The automaton of the subformula `root`, or of its negation. `letters` gives, for each letter, the events
  /// that hold at it, sorted. Throws `OutOfBudget` at more than `max_arcs` arcs, or more than 64 promises.
  Buchi(const Formula& formula, Id root, bool negated, std::span<const Word> letters, std::size_t max_arcs,
        const Budget& budget);

  [[nodiscard]] Id size() const { return static_cast<Id>(live_.size()); }
  [[nodiscard]] std::span<const FairArc> arcs(State from, Id letter) const;

  /// The letters, named by their numbers.
  [[nodiscard]] const Names& events() const override { return letters_; }
  [[nodiscard]] State start() override { return 0; }
  void moves(State state, std::vector<Move>& moves) override;
  [[nodiscard]] bool accepting(State state) override { return live_[state]; }

 private:
  Names letters_;
  std::vector<FairArc> arcs_;  // by source, and then by letter
  std::vector<bool> live_;
};

}  // namespace misstep
