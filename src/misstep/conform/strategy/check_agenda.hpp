#pragma once

#include <cstdint>
#include <vector>

#include "misstep/game/exposing_words.hpp"

namespace misstep {

/// The checks that are still to be made on a nondeterministic system. Each transition of the observer has its
/// own, and so has the reset: take it, give a middle word of at most K inputs, and then give one of the
/// separators of the node that this led to. They are listed on demand, `repeats` times over.
class CheckAgenda {
 public:
  struct Check {
    Word inputs;       ///< the transition's, if it is not the reset, and the middle word
    Id separator = 0;  ///< which one to give, if the node reached has that many
  };

  /// In place of an input at `Observer::kStart`: the checks of the reset.
  static constexpr Input kAfterReset = kNone;

  CheckAgenda(Observer& observer, ExposingWords& separators, Id input_count, Id longest_middle,
              std::uint64_t repeats, const Budget& budget);

  [[nodiscard]] bool pending(Id node, Input input) const {
    return cursors_[index(node, input)].rounds_left > 0;
  }
  /// Whether any transition of `node` is pending.
  [[nodiscard]] bool pending(Id node) const { return pending_inputs_[node] > 0; }
  /// Takes the next check of a pending transition off the agenda.
  Check take(Id node, Input input);

 private:
  struct Cursor {
    std::uint64_t rounds_left = 0;
    Word middle;
    Id separator = 0;
  };

  [[nodiscard]] std::size_t index(Id node, Input input) const {
    return input == kAfterReset ? 0 : 1 + std::size_t{node} * input_count_ + input;
  }
  [[nodiscard]] Id separator_count(Id node, WordView inputs);
  [[nodiscard]] bool advance(Word& middle) const;

  Observer& observer_;
  ExposingWords& separators_;
  Id input_count_;
  Id longest_middle_;
  Budget budget_;
  std::vector<Cursor> cursors_;
  std::vector<Id> pending_inputs_;  // by node
};

}  // namespace misstep
