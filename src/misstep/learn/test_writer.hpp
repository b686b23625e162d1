#pragma once

#include <cstdint>
#include <vector>

#include "misstep/identify/identifiers.hpp"
#include "misstep/learn/suspect_transitions.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// Ways of making a random test. Each finds faults that the others take long over.
enum class Style {
  kSuspect,    ///< starts with a suspect transition, and prefers pairs of steps that no test has taken
  kEffects,    ///< draws an effect and then an input that has it, so that fifty ignored inputs count once
  kUniform,    ///< draws any input
  kFewInputs,  ///< keeps to the inputs that reach and identify its first state, and two more
  kOnward,     ///< stays out of sinks
};
inline constexpr std::size_t kStyleCount = 5;

/// Writes random tests for a series of hypotheses. A test goes to a state, and then takes turns at wandering
/// and at identifying the state reached, until it has paid for its reset and access word or is in a sink.
class TestWriter {
 public:
  /// `seen` tells which steps have been taken already. A reset is worth `reset_cost` inputs.
  TestWriter(const RunTree& seen, double reset_cost, std::uint64_t seed)
      : seen_(seen), reset_cost_(reset_cost), random_(seed) {}

  /// Tests are for `hypothesis` from now on. It is complete, and keeps the numbers of the states before it.
  void aim_at(const Mealy& hypothesis, const Budget& budget);

  /// Valid until the next call.
  [[nodiscard]] const Word& write(Style style);

 private:
  /// A state's inputs, in groups that have the same effect.
  struct Effects {
    Word inputs;
    std::vector<Id> starts;  // of the groups, and last the end
  };

  void start_at(State state);
  void start_at_any_state();
  void start_at_suspect();
  void choose_few_inputs();
  Input draw(Style style);
  Input draw_by_effect();
  void wander(Style style);
  void identify();
  void append(Input input);
  [[nodiscard]] bool stuck() const { return sink_[state_] && machine_.state_count() > 1; }
  /// How often tests have given `input` after a transition.
  std::uint8_t& visits(std::size_t transition, Input input);

  const RunTree& seen_;
  double reset_cost_;
  Random random_;
  std::vector<std::uint8_t> visits_;
  std::vector<Id> starts_;  // by state: how many tests began there

  Mealy machine_;
  std::vector<Word> access_;
  std::vector<bool> sink_;
  Identifiers identifiers_;  // longest first
  SuspectTransitions suspects_;
  std::vector<Effects> effects_;  // filled on demand

  Word test_;
  State state_ = 0;
  std::size_t last_transition_ = 0;  // counted from 1; 0 after the reset
  Word few_inputs_;
};

}  // namespace misstep
