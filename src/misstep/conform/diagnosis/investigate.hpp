#pragma once

#include <optional>
#include <span>

#include "misstep/conform/options.hpp"

namespace misstep {

/// Holds further runs of a system that has failed against its model, and keeps what they show.
class Referee {
 public:
  Referee() = default;
  Referee(const Referee&) = delete;
  Referee& operator=(const Referee&) = delete;
  virtual ~Referee() = default;

  /// Has the system make `failure` again, and says whether it did. Throws `Contradiction` if a system that
  /// must be deterministic does not.
  virtual bool repeat(Failure& failure) = 0;
  /// The first of `words` that fails, of which only inputs that the model defines are sent. Its run becomes
  /// `failure`.
  virtual std::optional<std::size_t> first_failing(std::span<const Word> words, Failure& failure) = 0;
  /// Looks for the cause, and may shorten `failure`. Both are sound at any moment, also when this throws.
  virtual void diagnose(Failure& failure, Diagnosis& diagnosis) = 0;
  /// After a `Contradiction`.
  virtual FlakyCause explain(const Disagreement& /*runs*/) { return {}; }
};

/// From the failure in `result` to its verdict, whichever strategy found it: confirms the failure, and then
/// shrinks and diagnoses it for up to `seconds`. A system that contradicts itself gets no verdict.
void investigate(Referee& referee, Pool& pool, const TestOptions& options, double seconds,
                 TestResult& result);

/// Copies into `result` what the pool has counted, and its names for outputs.
void take_counts(const Pool& pool, TestResult& result);

}  // namespace misstep
