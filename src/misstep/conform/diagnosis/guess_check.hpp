#pragma once

#include <optional>

#include "misstep/conform/plan.hpp"

namespace misstep {

/// The part of `word` that `model` defines, with its outputs.
[[nodiscard]] Query defined_query(const Mealy& model, WordView word);

/// Puts guesses at what a system is to the test. It sends only words that the plan's model defines.
class GuessCheck {
 public:
  /// `failure` is replaced when a shorter one turns up.
  GuessCheck(const TestPlan& plan, Oracle& oracle, Failure& failure);

  /// A run of the system that `guess` does not give. Without one, `proof` and `stop` say what that shows.
  ///
  /// A guess may have fewer states than the model, as a counter has that never reaches its limit. Its own
  /// suite is then too short to see the system reach it, so it must also pass the model's suite, and its own
  /// for as many states as the model's is complete for.
  std::optional<Run> refute(const Mealy& guess);
  /// The first part of that: a shortest word for each way in which `guess` departs from the model.
  std::optional<Run> try_departures(const Mealy& guess);

  /// A shortest word that just one of the model and `guess` defines.
  [[nodiscard]] std::optional<Word> beyond_either(const Mealy& guess) const;
  [[nodiscard]] WordView sendable(WordView word) const { return word.first(model_.run(word).size()); }
  /// The states that a suite of the model is complete for.
  [[nodiscard]] Id model_bound() const { return state_bound(model_, options_); }

  std::optional<Claim> proof;
  Diagnosis::Stop stop = Diagnosis::Stop::kNotStopped;

 private:
  std::optional<Run> run_suite(const Mealy& guess, const Suite& suite);

  const TestPlan& plan_;
  const Mealy& model_;
  const SuiteOptions& options_;
  Oracle& oracle_;
  Failure& failure_;
};

}  // namespace misstep
