#pragma once

#include <span>
#include <vector>

#include "misstep/explain/columns.hpp"
#include "misstep/explain/ties.hpp"

namespace misstep {

/// Follows all the cheapest runs along a trace at once, by taking only the moves that the columns leave no
/// slack for, and keeps for each state the run that ties favour. As a rule only a state or two are in play.
class CheapestRuns {
 public:
  using Column = std::span<const Cost>;

  CheapestRuns(const Automaton& automaton, const EditRules& rules, WordView trace);

  /// Drops all runs, and starts one in `state`.
  void restart(State state);
  /// Passes the event at `at`, between the columns `here` and `next`. False if no run can, which shows that a
  /// column held a mere lower bound.
  bool pass(Id at, Column here, Cost increase, Column next);
  /// The best run that can end in the `last` column, if any. `cost` is what it must cost.
  [[nodiscard]] std::optional<Explanation> finish(Column last, std::uint64_t cost);

  [[nodiscard]] std::size_t bytes() const { return trail_.bytes(); }

 private:
  struct Head {
    State state;
    Id run;
    Tie tie;
  };

  void insert_events(Id at, Column here);
  void offer(std::vector<Head>& heads, const Head& from, const StateSpace::Move& move,
             const std::optional<Edit>& edit);

  const Automaton& automaton_;
  const EditRules& rules_;
  WordView trace_;
  Cost insertion_;
  Cost deletion_;
  Cost substitution_;
  EditTrail trail_;
  std::vector<Head> heads_;
  std::vector<Head> next_heads_;
  std::vector<Id> place_;    // by state: where it is among the heads last offered to, if it is there
  std::vector<Id> revisit_;  // heads that were bettered after they may have been followed
};

}  // namespace misstep
