#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "misstep/model/edge_change.hpp"
#include "misstep/oracle/oracle.hpp"

namespace misstep {

/// `kSharePassed` is for one share of a suite. It is reported as inconclusive.
enum class Verdict { kPass, kFail, kInconclusive, kSharePassed };

/// A run on which the system and the model differ, in the last output and nowhere before.
struct Failure {
  enum class Length {
    kAsSeen,    ///< it could not be run again, or time ran out
    kShrunk,    ///< by delta debugging on the system
    kShortest,  ///< no shorter input shows a difference, if the diagnosis holds
  };

  Word inputs;
  Word expected;
  Word observed;
  Word allowed;  ///< for a nondeterministic model: every output that it allows for the last input
  Length length = Length::kAsSeen;
  bool confirmed = false;   ///< it happened again
  std::string diagnostics;  ///< `Box::diagnostics` of this run
};

/// What is wrong with the system, as changes to the model.
struct Diagnosis {
  /// Single changes that each account for all that was seen, likeliest first.
  std::vector<Change> suspects;
  /// The fewest changes that do so together. States beyond the model's are new.
  std::vector<Change> changes;
  /// If set, in place of those two: `TestOptions::drawn`, and the fewest changes to its own edges.
  std::shared_ptr<const Model> drawn;
  EdgeChanges drawn_changes;
  /// No fewer changes than this account for what was seen. 0 if nobody looked.
  Id lower_bound = 0;
  /// If not 0, the changed model has passed its own suite, which is complete for this many states.
  Id proved_for_states = 0;
  /// Why it went no further, as a phrase.
  std::string stopped;
};

/// The answer of `misstep test`. Inputs and states are numbered as in the model.
struct TestResult {
  Verdict verdict = Verdict::kInconclusive;
  /// Sentences: what `pass` proves, why there is no verdict, or what to know about a failure.
  std::string claim;
  /// For a pass of a complete suite: the most states of a system for which it is a proof.
  std::optional<Id> state_bound;
  std::string method;

  Names outputs;            ///< the model's, and then those that only the system gave
  std::uint64_t tests = 0;  ///< all that the system received
  std::uint64_t inputs = 0;
  std::uint64_t passed = 0;          ///< the tests of the suite that passed before it stopped
  std::optional<double> reset_cost;  ///< as measured, in inputs

  std::optional<Failure> failure;
  Diagnosis diagnosis;
  std::optional<Disagreement> disagreement;  ///< two answers to the same inputs
};

}  // namespace misstep
