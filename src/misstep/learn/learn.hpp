#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "misstep/learn/growth.hpp"
#include "misstep/learn/options.hpp"

namespace misstep {

/// What was learned of a box, how far it is proved, and what it cost.
struct Learning {
  /// A hypothesis that was put to the test, and what the box had received when it was built.
  struct Round {
    Id states = 0;
    std::uint64_t resets = 0;
    std::uint64_t inputs = 0;
  };
  struct CacheUse {
    std::uint64_t work = 0;      ///< the resets and inputs that all questions take
    std::uint64_t recalled = 0;  ///< those of them that an earlier run had answered
    std::uint64_t retried = 0;   ///< runs that the box was made to repeat
  };
  struct Homing {
    Word sequence;
    State now = kNone;         ///< the state that the box was left in, if learning came to an end
    bool start_known = false;  ///< whether the model's initial state fits the box's first answers
  };

  Names input_names;
  Names output_names;
  /// The box has at least as many states, unless it is flaky. Partial only if learning was stopped.
  Mealy machine;
  /// `machine` is right, if the box is deterministic and has at most this many states.
  std::optional<Id> exact_up_to;
  std::uint64_t random_tests = 0;  ///< that `machine` has passed
  std::vector<Round> rounds;
  std::uint64_t resets = 0;
  std::uint64_t inputs = 0;
  std::optional<CacheUse> cache;
  std::optional<Homing> homing;  ///< without a reset

  std::string stopped;  ///< why learning ended early, as a phrase; empty if it did not
  std::optional<Disagreement> flaky;
  std::optional<Growth> growth;
  std::string diagnostics;  ///< the box's, if it is flaky

  /// Whether `machine` says anything, and can be trusted as far as it goes.
  [[nodiscard]] bool has_model() const {
    return !flaky && machine.state_count() > 0 && machine.move(0, 0).defined();
  }
  [[nodiscard]] Model model() const { return to_model(machine, input_names, output_names); }
};

/// Looks at each hypothesis before it is tested, and may ask the box.
struct Inspection {
  bool enough = false;                 ///< learning ends here
  std::optional<Word> counterexample;  ///< a word whose last output the hypothesis gets wrong
};
using Inspector = std::function<Inspection(const Mealy& hypothesis, Oracle& oracle)>;

/// Without `max_states`, learning stops at this many.
inline constexpr Id kMostLearnedStates = 20'000;

/// Learns a deterministic box over `inputs`: builds a hypothesis, looks for a counterexample, and refines it,
/// until none is found. A limit, a flaky box and one that is not finite end it early, with the best model so
/// far. Throws `NoVerdict` only if the box has answered nothing, and `UsageError` for options that cannot
/// work.
///
/// `inspect` also sees the partial hypothesis of a box that has too many states.
[[nodiscard]] Learning learn(Box& box, const Names& inputs, const LearnOptions& options = {},
                             const Budget& budget = Budget(), const Inspector& inspect = nullptr);

}  // namespace misstep
