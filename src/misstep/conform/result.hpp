#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "misstep/compare/differences.hpp"
#include "misstep/conform/grounds.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/model/edge_change.hpp"
#include "misstep/oracle/flakiness.hpp"
#include "misstep/oracle/oracle.hpp"
#include "misstep/suite/suite.hpp"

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
  Word
      allowed;  ///< where the model was followed step by step: every output that it allows for the last input
  Length length = Length::kAsSeen;
  bool confirmed = false;   ///< it happened again
  bool by_choice = false;   ///< the model had a choice on the way, so it need not happen again
  std::string diagnostics;  ///< `Box::diagnostics` of this run
  std::optional<NamedTransition> last_step;  ///< where the model was followed step by step
};

/// What is wrong with the system.
struct Diagnosis {
  /// Why no cause is proved.
  enum class Stop {
    kNotStopped,
    kOwnTime,         ///< the diagnosis took its `seconds`
    kBudget,          ///< see `detail`
    kOpenInputs,      ///< a proof would take inputs that the model leaves open
    kFewerStates,     ///< the changed model is so much smaller that a proof for the run's bound is too large
    kTooManyChanges,  ///< more than `lower_bound - 1`
    kRunsOnly,        ///< the system cannot be put to the tests that would prove one
    kOtherStart,      ///< the system answers as the model does from the state `detail`
  };

  /// The model whose edges the changes are about: as it was drawn, or else as it was laid out.
  std::shared_ptr<const Model> model;
  /// Single changes that each account for all that was seen, likeliest first.
  EdgeChanges suspects;
  /// The fewest changes that do so together.
  EdgeChanges changes;
  /// By change: a run of the system that the other changes alone do not account for.
  std::vector<Run> witnesses;
  /// No fewer changes than this account for what was seen. 0 if nobody looked.
  Id lower_bound = 0;
  /// Set if the model, after `changes`, has passed its own suite.
  std::optional<Claim> proof;

  /// The system as it was learned, with the model's names for the states that match.
  std::optional<Model> system;
  Differences differences;
  /// If not 0, `differences` are all that a system of up to this many states has.
  Id all_differences_up_to = 0;

  Stop stop = Stop::kNotStopped;
  std::string detail;
  double seconds = 0;
};

/// The answer of `misstep test`.
struct TestResult {
  Verdict verdict = Verdict::kInconclusive;
  /// What was tested; missing for the cover of a model that is too large to lay out.
  std::shared_ptr<const Machine> machine;
  Grounds grounds;
  std::string method;
  std::string cut_off;  ///< `Model::cut_off`: only runs within this bound were tested
  bool no_reset = false;
  Share share;
  std::string stopped;  ///< the error that ended testing early

  Names input_names;        ///< the model's, and then any that laying it out added
  Names outputs;            ///< the model's, and then those that only the system gave
  std::uint64_t tests = 0;  ///< all that the system received
  std::uint64_t inputs = 0;
  std::uint64_t passed = 0;          ///< the tests of the suite that passed before it stopped
  std::uint64_t resumed = 0;         ///< those of them that an earlier run had passed
  std::uint64_t late_replies = 0;    ///< runs that were made again for one
  std::optional<double> reset_cost;  ///< as measured, in inputs

  std::optional<Failure> failure;
  Diagnosis diagnosis;
  std::optional<Disagreement> disagreement;  ///< two answers to the same inputs
  FlakyCause flaky_cause;
};

}  // namespace misstep
