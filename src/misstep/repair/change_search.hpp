#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/repair/faulty_windows.hpp"
#include "misstep/repair/lookahead.hpp"

namespace misstep {

/// Enumerates repairs by branching on a run that fails: one of its transitions is the first to change, the
/// runs dictate its output, and its target is any state. Branches are disjoint, are cut by `Lookahead`'s
/// bound and by `FaultyWindows`, and are tried in the order of how many steps they explain. Every least
/// repair is met once.
///
/// With n states, failures at most d transitions long, and at most k changes: O((d n)^k) branches.
class ChangeSearch {
 public:
  /// States from `first_new` on have no transitions and are interchangeable. No repair will have more than
  /// `most` changes. `runs` must outlive this.
  ChangeSearch(const Mealy& machine, State first_new, const RunTree& runs, std::size_t most);

  /// Changes that any repair needs.
  [[nodiscard]] std::size_t lower_bound() const { return lower_bound_; }
  /// From now on, looks only for repairs of at most `most` changes.
  void tighten(std::size_t most);

  /// Searches on for about `effort` nanoseconds, which it subtracts. Returns the next repair, or nothing if
  /// the effort or the budget is spent or the search has `finished`.
  [[nodiscard]] std::optional<std::vector<Change>> next(std::uint64_t& effort, const Budget& budget);
  [[nodiscard]] bool finished() const { return levels_.empty() && !entered_; }

 private:
  using Transition = Frontier::Transition;

  struct Branch {
    Id suspect;  // those before it stay as they are
    State to;
    Id explained;
    Id needed;  // more changes, at least
    Id misfits = 0;
  };

  // The branches below the changes made so far: level k makes change k.
  struct Level {
    std::size_t decisions;
    State states_in_use;
    std::vector<Transition> suspects;
    std::vector<Branch> branches;  // the best last, once all are listed
    Id listed = 0;                 // suspects whose branches are known
    Id kept = 0;                   // suspects that the last branch kept
  };

  [[nodiscard]] bool open_level();
  [[nodiscard]] std::uint64_t work() const;
  [[nodiscard]] bool can_touch_windows(Transition changed, std::size_t more);
  void list_branches(Level& level, const Budget& budget);
  void rank_by_misfits(Level& level);
  void take_branch(Level& level);
  [[nodiscard]] Change change_of(const Level& level, const Branch& branch) const;
  [[nodiscard]] Mealy::Move move_to(Transition transition, State to) const;

  Mealy machine_;
  Frontier frontier_;
  Lookahead lookahead_;
  std::optional<FaultyWindows> windows_;  // made only if the search is not over at once
  std::uint64_t ranking_work_ = 0;
  State states_in_use_;
  std::size_t most_;
  std::size_t lower_bound_;
  std::vector<Level> levels_;
  std::vector<Change> changes_;
  bool entered_ = true;  // a branch was taken, and has not been looked at
};

}  // namespace misstep
