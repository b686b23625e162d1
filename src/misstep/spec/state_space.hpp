#pragma once

#include <cstddef>
#include <vector>

#include "misstep/model/word.hpp"

namespace misstep {

/// The states and moves of a specification, built on demand. It may be nondeterministic, and infinite.
/// States are numbered from 0 as they are met. Not safe to share between threads.
class StateSpace {
 public:
  struct Move {
    Id event = kNone;  ///< in `events()`; `kNone` on a silent move
    State to = kNone;
    Input input = kNone;  ///< in the model's inputs, if it is a machine with outputs
  };

  StateSpace() = default;
  StateSpace(const StateSpace&) = delete;
  StateSpace& operator=(const StateSpace&) = delete;
  virtual ~StateSpace() = default;

  [[nodiscard]] virtual const Names& events() const = 0;
  /// The event that stands for all that `events()` lacks, or `kNone` if those are never allowed.
  [[nodiscard]] virtual Id other_event() const { return kNone; }

  [[nodiscard]] virtual State start() = 0;
  /// Replaces `moves` by those that leave `state`, always in the same order.
  virtual void moves(State state, std::vector<Move>& moves) = 0;
  [[nodiscard]] virtual bool accepting(State state) = 0;

  /// Roughly the memory that the states met so far take.
  [[nodiscard]] virtual std::size_t bytes() const { return 0; }

  /// A large space may offer small views of itself, over the same events, to guide a search. Each move from
  /// s to t is also a move from `seen_in(v, s)` to `seen_in(v, t)`, and accepting states are seen as such.
  [[nodiscard]] virtual Id view_count() { return 0; }
  [[nodiscard]] virtual StateSpace& view(Id /*view*/) { return *this; }
  [[nodiscard]] virtual State seen_in(Id /*view*/, State state) { return state; }
};

}  // namespace misstep
