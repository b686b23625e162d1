#pragma once

#include <cstdint>
#include <optional>
#include <utility>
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
  kJourneys,   ///< goes from a suspect transition straight to a far state, where a hidden twin may show
  kEchoes,     ///< makes the mistake of an earlier counterexample in a state nearby, and ends as that did
  kFlags,      ///< gives an input that seems to do nothing, a step before a state that it does change
  kRepeats,    ///< gives one input 33 times, since systems count retries and ticks
};
inline constexpr std::size_t kStyleCount = 10;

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
  /// How many tests of `kRepeats` it takes until each input has been repeated with each output that it has,
  /// and until it has been in every state.
  [[nodiscard]] std::size_t kinds_of_repeats_left();
  [[nodiscard]] std::size_t repeats_left();

  /// Keeps a counterexample for `kEchoes`. Its input at `wrong` took a wrong transition.
  void remember(Word counterexample, std::size_t wrong) {
    mistakes_.push_back({std::move(counterexample), wrong});
  }

 private:
  /// A state's inputs, in groups that have the same effect.
  struct Effects {
    Word inputs;
    std::vector<Id> starts;  // of the groups, and last the end
  };

  struct Mistake {
    Word word;
    std::size_t wrong;
  };
  /// A state that a breadth-first search has met.
  struct Way {
    State state;
    Id before;  // in `ways_`
    Input input;
  };

  const Effects& effects_of(State state);
  /// Fills `ways_` with the states nearest to the end of the test, but for sinks.
  void look_around();
  void take_way(Id way);
  void write_journey();
  void write_echo();
  /// Returns false if it has not come across a test of that style that is new.
  bool write_flag_test();
  void list_repeats();
  void write_repeats();
  void write_wandering(Style style);
  [[nodiscard]] double long_enough() const;
  void pay_for_reset();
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
  void separate_from(State rival);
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
  std::vector<Mistake> mistakes_;

  const TestTarget* target_ = nullptr;
  Identifiers identifiers_;                          // longest first
  std::vector<Effects> effects_;                     // filled on demand
  std::optional<std::vector<std::size_t>> repeats_;  // the transitions to start from, the next one last
  std::size_t later_repeats_ = 0;                    // those whose input and output another has too

  Word test_;
  State state_ = 0;
  std::size_t last_transition_ = 0;  // counted from 1; 0 after the reset
  Word few_inputs_;
  std::vector<Way> ways_;
  std::vector<std::uint64_t> met_in_;  // by state
  std::uint64_t search_ = 0;
};

}  // namespace misstep
