#pragma once

#include <memory>
#include <span>

#include "misstep/base/budget.hpp"
#include "misstep/spec/state_space.hpp"

namespace misstep {

/// A finite space written out as a flat table. States are numbered breadth first from the start, and moves
/// into states that can never reach an accepting one are left out.
class Automaton final : public StateSpace {
 public:
  /// All of `space`, or null if it has more than `max_states` states or 100 times as many moves.
  [[nodiscard]] static std::unique_ptr<Automaton> expand(StateSpace& space, Id max_states,
                                                         const Budget& budget);

  [[nodiscard]] const Names& events() const override { return events_; }
  [[nodiscard]] State start() override { return 0; }
  void moves(State state, std::vector<Move>& moves) override {
    moves.assign(out(state).begin(), out(state).end());
  }
  [[nodiscard]] bool accepting(State state) override { return accepting_[state]; }

  [[nodiscard]] Id size() const { return static_cast<Id>(accepting_.size()); }
  [[nodiscard]] std::size_t move_count() const { return moves_.size(); }
  [[nodiscard]] std::span<const Move> out(State state) const {
    return {moves_.data() + first_[state], moves_.data() + first_[state + 1]};
  }
  /// Whether a trace may end in `state`. One that is a `prefix` may end wherever it could still be finished.
  [[nodiscard]] bool may_end(State state, bool prefix) const {
    return prefix ? live_[state] : accepting_[state];
  }
  [[nodiscard]] bool has_inputs() const { return has_inputs_; }
  /// The number here of a state of the expanded space.
  [[nodiscard]] State number_of(State original) const { return numbers_[original]; }

 private:
  void trim();

  Names events_;
  std::vector<Move> moves_;
  std::vector<std::size_t> first_{0};
  std::vector<bool> accepting_;
  std::vector<bool> live_;
  std::vector<State> numbers_;
  bool has_inputs_ = false;
};

}  // namespace misstep
