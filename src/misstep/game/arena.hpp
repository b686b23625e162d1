#pragma once

#include <span>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/game/transducer.hpp"

namespace misstep {

/// The two machines of a testing game.
struct Players {
  const Transducer& specification;
  const Transducer& system;
  Id input_count = 0;  ///< of the specification, whose inputs are numbered first
};

/// The board of a testing game. A position is a state of the system with the states that the specification
/// may be in; the tester picks an input, and the system one of its outcomes.
class Arena {
 public:
  /// The system has done what the specification cannot.
  static constexpr Id kWon = 0;
  /// An input was given that the specification leaves open, so that nothing can be wrong any more.
  static constexpr Id kLost = 1;
  static constexpr Id kStart = 2;

  struct Outcome {
    Output output = kNone;  ///< `kNone` where no output matters, or the system has no transition
    Id to = kNone;
  };

  /// Positions beyond these are not explored, and behave as `kLost`.
  struct Extent {
    Id positions = kNone;
    Id depth = kNone;
  };

  /// With `reset`, there is one more input, the last, which leads to `kStart`. Throws `OutOfBudget`.
  Arena(const Players& players, bool reset, Extent extent, const Budget& budget);

  [[nodiscard]] Id size() const { return static_cast<Id>(distance_.size()); }
  [[nodiscard]] Id input_count() const { return input_count_; }
  /// `input` as a strategy spells it.
  [[nodiscard]] Input strategy_input(Input input) const;
  /// At least one, in the order of their outputs. A random system picks among them evenly.
  [[nodiscard]] std::span<const Outcome> outcomes(Id position, Input input) const {
    const std::size_t row = std::size_t{position} * input_count_ + input;
    return std::span(outcomes_).subspan(first_[row], first_[row + 1] - first_[row]);
  }
  /// The fewest steps to `kWon` if the system helps, or `kNone`.
  [[nodiscard]] Id distance(Id position) const { return distance_[position]; }
  /// Plays of this many steps stay within what was explored. `kNone` if all was.
  [[nodiscard]] Id explored_depth() const { return explored_depth_; }
  /// The outputs with which some of `positions` reach `kWon` on `input`, sorted.
  [[nodiscard]] std::vector<Output> winning_outputs(WordView positions, Input input) const;

 private:
  void end_row() { first_.push_back(outcomes_.size()); }
  void measure_distances(Id positions);

  Id input_count_;
  bool reset_;
  std::vector<std::size_t> first_{0};
  std::vector<Outcome> outcomes_;
  std::vector<Id> distance_;
  Id explored_depth_ = kNone;
};

}  // namespace misstep
