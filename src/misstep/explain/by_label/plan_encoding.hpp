#pragma once

#include <map>
#include <utility>

#include "misstep/explain/by_label/labelled_program.hpp"
#include "misstep/explain/by_table/automaton.hpp"
#include "misstep/sat/minimiser.hpp"

namespace misstep {

/// An automaton without silent moves, and with the same states.
struct SilentFree {
  SilentFree(const Automaton& automaton, bool prefix);

  Id events = 0;
  std::vector<std::vector<Word>> targets;  ///< by state and event; the event after the last has none
  std::vector<bool> may_end;
};

/// A stretch of a run. It may begin and end in any state, unless it is where the run does.
struct Window {
  Word points;
  bool begins_run = false;
  bool ends_run = false;

  auto operator<=>(const Window&) const = default;
};

/// Asks SAT for a cheapest plan that lets some windows pass.
///
/// Each side of a point has a number of slots for insertions. The last may instead overflow, which stands for
/// any longer insertion at the least price of one and lets the automaton jump. So the cost found is a lower
/// bound on all plans, however long their insertions.
class PlanEncoding {
 public:
  using Side = std::pair<Id, PointOp>;

  /// A side that is not in `slots` has one.
  PlanEncoding(const LabelledProgram& program, const SilentFree& automaton, const EditRules& rules,
               std::map<Side, Id> slots, const Budget& budget);

  void require(const Window& window);
  /// See `sat::Minimiser`.
  [[nodiscard]] sat::Answer solve(std::uint64_t most) { return minimiser_.solve(most); }
  [[nodiscard]] std::uint64_t lower_bound() const { return minimiser_.lower_bound(); }

  /// In the last solution. It is a plan only if no side overflows.
  [[nodiscard]] std::vector<Side> overflowing() const;
  [[nodiscard]] Plan plan() const;

 private:
  using Layer = std::vector<sat::Literal>;  // by state: the rest of the window can be passed from it

  /// Gives one event, or none.
  struct Slot {
    struct Choice {
      sat::Literal chosen;
      Id event;
      std::optional<PointOp> op;  // nothing if it leaves the program as it is
    };
    std::vector<Choice> choices;  // the first is no edit
    sat::Literal overflows = sat::kFalse;
  };

  const std::vector<Slot>& slots_of(Id point);
  void add_own_slot(Id point, std::vector<Slot>& slots);
  void add_insertion_slots(Side side, std::vector<Slot>& slots);
  [[nodiscard]] Layer step(const Layer& from, const Slot& slot);

  const LabelledProgram& program_;
  const SilentFree& automaton_;
  const EditRules& rules_;
  std::map<Side, Id> slot_counts_;
  sat::Solver solver_;
  sat::Minimiser minimiser_;
  std::map<Id, std::vector<Slot>> slots_;  // by point
  std::vector<std::pair<Side, sat::Literal>> overflows_;
};

}  // namespace misstep
