#pragma once

#include <cstdint>
#include <vector>

#include "misstep/identify/identifiers.hpp"
#include "misstep/learn/equivalence/test_target.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// Ways of making a random test. Each finds faults that the others take long over.
enum class Style {
  kSuspect,    ///< starts with a suspect transition, and prefers pairs of steps that no test has taken
  kEffects,    ///< draws an effect and then an input that has it, so that fifty ignored inputs count once
  kUniform,    ///< draws any input
  kFewInputs,  ///< keeps to the inputs that reach and identify its first state, and two more
  kOnward,     ///< stays out of sinks
  kPhrases,    ///< strings pieces of access words together, as a second handshake repeats the first
};
inline constexpr std::size_t kStyleCount = 6;

/// Writes random tests for a series of hypotheses. A test goes to a state, and then takes turns at wandering
/// and at identifying the state reached, until it has paid for its reset and access word or is in a sink.
class TestWriter {
 public:
  /// `seen` tells which steps have been taken already. A reset is worth `reset_cost` inputs.
  TestWriter(const RunTree& seen, double reset_cost, Random& random)
      : seen_(seen), reset_cost_(reset_cost), random_(random) {}

  /// Tests are for `target` from now on. It keeps the numbers of the states before it.
  void aim_at(const TestTarget& target, const Budget& budget);

  /// Valid until the next call.
  [[nodiscard]] const Word& write(Style style);
  /// Goes to `state`, gives `input` 33 times, and identifies the state reached. Valid until the next call.
  [[nodiscard]] const Word& write_repetition(State state, Input input);

 private:
  /// A state's inputs, in groups that have the same effect.
  struct Effects {
    Word inputs;
    std::vector<Id> starts;  // of the groups, and last the end
  };

  void start_at(State state);
  void start_at_any_state();
  void start_at_suspect();
  Word draw_phrase();
  void append_phrase();
  void choose_few_inputs();
  Input draw(Style style);
  Input draw_by_effect();
  void wander(Style style);
  void identify();
  void append(Input input);
  [[nodiscard]] const Mealy& machine() const { return target_->machine(); }
  [[nodiscard]] bool stuck() const { return target_->is_sink(state_) && machine().state_count() > 1; }
  /// How often tests have given `input` after a transition.
  std::uint8_t& visits(std::size_t transition, Input input);

  const RunTree& seen_;
  double reset_cost_;
  Random& random_;
  std::vector<std::uint8_t> visits_;
  std::vector<Id> starts_;  // by state: how many tests began there

  const TestTarget* target_ = nullptr;
  Identifiers identifiers_;       // longest first
  std::vector<Effects> effects_;  // filled on demand

  Word test_;
  State state_ = 0;
  std::size_t last_transition_ = 0;  // counted from 1; 0 after the reset
  Word few_inputs_;
};

}  // namespace misstep
