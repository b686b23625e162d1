#pragma once

#include <cstdint>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// Where a test should be, and the *rivals*: the states in which a wrong system may be instead. The sets form
/// an automaton that is built on demand, so that following any number of rivals takes one look-up an input.
class RivalSets {
 public:
  using Set = Id;
  static constexpr Set kShaken = kNone - 1;  ///< every rival has answered differently
  static constexpr Set kLost = kNone - 2;    ///< one can no longer be told from the right state

  /// `machine` must outlive this.
  explicit RivalSets(const Mealy& machine) : machine_(machine) {}

  [[nodiscard]] Set of(State state, const std::vector<State>& rivals);
  /// A set that is shaken at the end of `word`, and lost on any other input. `word` must not be empty, and
  /// must separate `rivals` from `state`.
  [[nodiscard]] Set along(WordView word, State state, std::vector<State> rivals);

  /// The set after `input`, which the right state must define. `set` is neither `kShaken` nor `kLost`.
  [[nodiscard]] Set after(Set set, Input input) {
    const Set known = next_[std::size_t{set} * machine_.input_count() + input];
    return known != kNone ? known : expand(set, input);
  }
  [[nodiscard]] bool holds(Set set, State rival) const {
    return (keys_[set][kFirstBlock + rival / kBlock] >> (rival % kBlock) & 1) != 0;
  }
  [[nodiscard]] std::size_t bytes() const { return keys_.bytes() + next_.size() * sizeof(Set); }

 private:
  // A key is the right state, a tag that keeps the sets of `along` apart, and a bit for each rival.
  static constexpr Id kFirstBlock = 2;
  static constexpr Id kBlock = 32;

  void start_key(State state, Id tag);
  void add_to_key(State rival) { key_[kFirstBlock + rival / kBlock] |= Id{1} << (rival % kBlock); }
  Set add_key();
  Set expand(Set set, Input input);

  const Mealy& machine_;
  WordTable keys_;
  std::vector<Set> next_;  // by set and input; `kNone` until it is asked for
  Word key_;
};

}  // namespace misstep
