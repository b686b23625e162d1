#pragma once

#include <array>
#include <span>
#include <vector>

#include "misstep/explain/by_table/wagner.hpp"
#include "misstep/explain/flat_map.hpp"
#include "misstep/explain/ties.hpp"

namespace misstep {

/// Follows all the cheapest runs along a trace at once, by taking only the moves that the columns leave no
/// slack for, and keeps for each state the run that ties favour. As a rule only a state or two are in play.
///
/// While all runs have made the same edits, the list of their states is numbered, and steps that bring no
/// edit into play are cached: one look-up an event.
class CheapestRuns {
 public:
  CheapestRuns(const Automaton& automaton, const Columns& columns, const EditRules& rules);

  /// Starts on a new trace.
  void begin(WordView trace);
  /// Passes events by their `steps`, from the last one back, as far as they are cached. Returns the others.
  [[nodiscard]] WordView coast(WordView steps);
  /// Passes the event at `at`. False if no run can, which shows that a column held a mere lower bound; a new
  /// run then starts after it, to find more such places.
  bool pass(Id at, Id step);
  /// The best run that can end in the `last` column, if any. `cost` is what it must cost.
  [[nodiscard]] std::optional<Explanation> finish(Id last, std::uint64_t cost);

  /// Must be called when the columns are cleared.
  void clear_cache();
  [[nodiscard]] std::size_t cache_bytes() const {
    return lineups_.bytes() + calm_.bytes() + first_calm_.size() * sizeof(FirstCalm);
  }
  [[nodiscard]] std::size_t bytes() const { return trail_.bytes() + cache_bytes(); }

 private:
  using Column = std::span<const Cost>;
  struct Head {
    State state;
    Id run;
    Tie tie;
  };

  /// The first few lineups that one step leaves calm, and what it makes of them. Where they lie does not
  /// depend on the lineup, so the processor can fetch them ahead.
  struct FirstCalm {
    std::array<Id, 4> from{kNone, kNone, kNone, kNone};
    std::array<Id, 4> to{};
  };

  [[nodiscard]] Id lineup_after(Id lineup, Id step) const;
  void remember(Id lineup, Id step, Id next);
  void restart(State state);
  void number_lineup();
  void unpack_lineup();
  void insert_events(Id at, Column here);
  void take_event(Id at, Column here, Cost increase, Column next);
  void offer(std::vector<Head>& heads, const Head& from, const StateSpace::Move& move,
             const std::optional<Edit>& edit);

  const Automaton& automaton_;
  const Columns& columns_;
  const EditRules& rules_;
  WordView trace_;
  const EventPrices& prices_;
  EditTrail trail_;
  std::vector<Head> heads_;
  std::vector<Head> next_heads_;
  std::vector<Id> place_;    // by state: where it is among the heads last offered to, if it is there
  std::vector<Id> revisit_;  // heads that were bettered after they may have been followed

  WordTable lineups_;
  FlatMap<Id> calm_;                   // by lineup and step: the next lineup, for those beyond the first
  std::vector<FirstCalm> first_calm_;  // by step
  Id lineup_ = kNone;                  // if set, it holds the states, and `heads_` only their common run
  Word states_;
};

}  // namespace misstep
