#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// How far observed runs get through a machine of which only some transitions are decided: each run waits at
/// its first undecided transition. Decisions can be taken back, latest first.
class Frontier {
 public:
  /// A state times the number of inputs, plus an input.
  using Transition = Id;

  /// A step of a run that is about to take an undecided transition.
  struct Waiting {
    RunTree::Node node;
    Transition transition;
    Id older;  ///< the step before it that waits for the same transition
    Id count;  ///< of those steps, with this one
  };

  Frontier(const Mealy& machine, const RunTree& runs);

  [[nodiscard]] const RunTree& runs() const { return runs_; }
  [[nodiscard]] std::size_t transition_count() const { return slots_.size(); }
  [[nodiscard]] Transition transition(State from, RunTree::Node step) const {
    return from * runs_.input_count() + runs_.input(step);
  }
  /// As decided, or else as in the machine.
  [[nodiscard]] const Mealy::Move& move(Transition transition) const { return slots_[transition].move; }
  [[nodiscard]] bool decided(Transition transition) const { return slots_[transition].decided; }

  /// Every step that has had to wait, oldest first. Those whose transition is now decided have gone on.
  [[nodiscard]] const std::vector<Waiting>& waiting() const { return waiting_; }
  /// The latest step that waits for `transition`. One must. They all saw the same output.
  [[nodiscard]] const Waiting& waiting_for(Transition transition) const {
    return waiting_[slots_[transition].latest];
  }
  /// The steps that decided transitions account for.
  [[nodiscard]] std::size_t explained() const { return explained_; }
  /// Steps taken so far, whether or not they were taken back.
  [[nodiscard]] std::uint64_t work() const { return work_; }

  /// Fixes a transition for which a step waits, and moves the runs on. If that shows a contradiction, returns
  /// false, and the decision must be taken back.
  bool decide(Transition transition, Mealy::Move move);
  [[nodiscard]] std::size_t decisions() const { return trail_.size(); }
  void take_back_to(std::size_t decisions);

 private:
  struct Slot {
    Mealy::Move move;
    Id latest = kNone;  // in `waiting_`
    bool decided = false;
  };
  struct Decision {
    Transition transition;
    Mealy::Move before;
    std::size_t waiting;
    std::size_t explained;
  };
  struct Place {
    RunTree::Node node;
    State state;
  };

  bool advance(RunTree::Node node, State state);
  bool arrive(RunTree::Node step, State from);

  const RunTree& runs_;
  std::vector<Slot> slots_;
  std::vector<Waiting> waiting_;
  std::vector<Decision> trail_;
  std::vector<Place> moving_;
  std::size_t explained_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace misstep
