#pragma once

#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// A complete hypothesis, as those who write tests for it see it. Transitions are numbered row by row.
///
/// Most transitions of a protocol refuse an input in the usual way. Those that hide a state tend to be
/// unusual: few others have their input and output, their output and target, or their source and target.
class TestTarget {
 public:
  /// Linear in the size of `hypothesis`, which must outlive it.
  explicit TestTarget(const Mealy& hypothesis);

  [[nodiscard]] const Mealy& machine() const { return machine_; }
  [[nodiscard]] std::size_t transition(State from, Input input) const {
    return std::size_t{from} * machine_.input_count() + input;
  }
  [[nodiscard]] std::size_t transition_count() const { return unusual_.size(); }
  /// A shortest word to `state`.
  [[nodiscard]] const Word& access(State state) const { return access_[state]; }
  /// Whether no input leaves `state`.
  [[nodiscard]] bool is_sink(State state) const { return sink_[state]; }

  /// From 0 to 1.
  [[nodiscard]] double how_unusual(std::size_t transition) const { return unusual_[transition]; }
  /// The same, but less for the last step of an access word, which is right by definition.
  [[nodiscard]] double suspicion(std::size_t transition) const {
    return total_[transition + 1] - total_[transition];
  }
  /// A source and an input, drawn in proportion to their suspicion.
  [[nodiscard]] std::pair<State, Input> draw_suspect(Random& random) const;

 private:
  const Mealy& machine_;
  std::vector<Word> access_;
  std::vector<bool> sink_;
  std::vector<float> unusual_;
  std::vector<double> total_{0};  // by transition: the suspicion of those before it
};

/// Counts pairs of numbers. Two pairs may share a counter, which only blurs a weight.
class PairCounts {
 public:
  explicit PairCounts(std::size_t pairs);

  Id& operator()(Id a, Id b) { return counts_[mix(std::uint64_t{a} << 32 | b) & (counts_.size() - 1)]; }

 private:
  std::vector<Id> counts_;
};

}  // namespace misstep
