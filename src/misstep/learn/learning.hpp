#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "misstep/learn/growth.hpp"
#include "misstep/model/model.hpp"
#include "misstep/oracle/flakiness.hpp"

namespace misstep {

/// What was learned of a system, how far it is proved, and what it cost.
struct Learning {
  /// A hypothesis that was put to the test, and what the system had received when it was built.
  struct Round {
    Id states = 0;
    std::uint64_t resets = 0;
    std::uint64_t inputs = 0;
  };
  struct CacheUse {
    std::uint64_t work = 0;      ///< the resets and inputs that all questions take
    std::uint64_t recalled = 0;  ///< those of them that an earlier run had answered
    std::uint64_t retried = 0;   ///< runs that the system was made to repeat
  };
  struct Homing {
    Word sequence;
    State now = kNone;         ///< the state that the system was left in, if learning came to an end
    bool start_known = false;  ///< whether the model's initial state fits the system's first answers
  };

  Names input_names;
  Names output_names;
  Names state_names;
  /// The system has at least as many states, unless it is flaky. Partial only if learning was stopped. Its
  /// states are numbered breadth first.
  Mealy machine;
  /// `machine` is right, if the system is deterministic and has at most this many states.
  std::optional<Id> exact_up_to;
  std::uint64_t random_tests = 0;  ///< that `machine` has passed
  bool hurried = false;            ///< the time limit has cut the tests or the proof short
  std::vector<Round> rounds;
  std::uint64_t resets = 0;
  std::uint64_t inputs = 0;
  std::uint64_t late_replies = 0;      ///< each made a run start over
  std::vector<Disagreement> outvoted;  ///< the answer that won, and a run that lost
  std::optional<CacheUse> cache;
  std::optional<Homing> homing;  ///< without a reset

  std::string stopped;  ///< why learning ended early, as a phrase; empty if it did not
  std::optional<Disagreement> flaky;
  FlakyCause flaky_cause;
  std::optional<Growth> growth;
  std::string diagnostics;  ///< the system's, if it is flaky

  /// Whether `machine` says anything.
  [[nodiscard]] bool has_model() const { return machine.state_count() > 0 && machine.move(0, 0).defined(); }
  /// Whether learning came to its end, with a proof.
  [[nodiscard]] bool proved() const { return stopped.empty() && exact_up_to.has_value(); }
  [[nodiscard]] Model model() const { return to_model(machine, input_names, output_names, state_names); }
};

}  // namespace misstep
