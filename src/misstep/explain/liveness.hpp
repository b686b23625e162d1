#pragma once

#include <cstdint>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/spec/state_space.hpp"

namespace misstep {

/// Which states of a space can still reach an accepting one. Answers are found on demand, and kept.
class Liveness {
 public:
  explicit Liveness(StateSpace& space) : space_(space) {}

  /// Throws `OutOfBudget` if half a million states do not settle it.
  [[nodiscard]] bool can_finish(State state, const Budget& budget);
  /// Whether a trace may end in `state`. One that is a `prefix` may end wherever it could still be finished.
  [[nodiscard]] bool may_end(State state, bool prefix, const Budget& budget) {
    return prefix ? can_finish(state, budget) : space_.accepting(state);
  }

 private:
  enum class Known : std::uint8_t { kNothing, kLive, kDead };

  Known& known(State state);
  void search(State from, bool deep, std::size_t limit, const Budget& budget);
  [[nodiscard]] Id unfinished_views(State state);

  StateSpace& space_;
  std::vector<Known> known_;
};

}  // namespace misstep
