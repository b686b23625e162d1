#pragma once

#include <cstdint>
#include <vector>

#include "misstep/model/mealy.hpp"

namespace misstep {

/// A shortest word to every state, closed under prefixes. The seed decides among those of equal length.
class StateCover {
 public:
  /// Every state of `machine` must be reachable.
  StateCover(const Mealy& machine, std::uint64_t seed);

  /// The states, nearest first.
  [[nodiscard]] const std::vector<State>& order() const { return order_; }
  [[nodiscard]] const Word& word(State state) const { return words_[state]; }
  /// The state before the last input of `word(state)`.
  [[nodiscard]] State parent(State state) const { return parents_[state]; }

 private:
  std::vector<State> order_;
  std::vector<Word> words_;
  std::vector<State> parents_;
};

/// An estimate, in inputs, of what it takes to get from where a test has ended to where the next check
/// starts: by walking, or by a reset and the way from the initial state.
class Detours {
 public:
  /// Always by a reset.
  Detours(const Mealy& machine, double reset_cost);

  /// Also by walking. Takes O(k n^2) time and O(n^2) space.
  void allow_walking(const Mealy& machine);

  [[nodiscard]] double by_reset(State to) const { return by_reset_[to]; }
  [[nodiscard]] double between(State from, State to) const {
    return table_.empty() ? by_reset_[to] : table_[from * by_reset_.size() + to];
  }

 private:
  std::vector<double> by_reset_;
  std::vector<float> table_;
};

}  // namespace misstep
