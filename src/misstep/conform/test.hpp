#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/conform/result.hpp"
#include "misstep/conform/strategy/repeated_checks.hpp"
#include "misstep/conform/strategy/suite_run.hpp"
#include "misstep/model/model.hpp"
#include "misstep/suite/checking_sequence.hpp"

namespace misstep {

struct TestOptions {
  SuiteOptions suite;
  Portion portion;
  /// Further copies of the box, which run tests at the same time.
  std::vector<Box*> copies;
  /// The time for shrinking and diagnosis; 0 only confirms a failure. By default 30 s, or the time that 500
  /// tests take if that is longer.
  std::optional<double> diagnosis_seconds;
  /// A diagnosis of more changes than this is not looked for.
  Id max_changes = 8;
  /// The machine with outputs, and variables or a stack, that the model was expanded from. A diagnosis in
  /// terms of its edges is looked for first.
  std::shared_ptr<const Model> drawn;

  bool no_reset = false;
  double error = kDefaultError;  ///< without a reset: the most probability that a wrong system passes
  double confidence = RepeatOptions().confidence;  ///< for a nondeterministic model
  double min_chance = RepeatOptions().min_chance;
};

/// Tests, and what it shows when they all pass.
struct TestPlan {
  std::unique_ptr<Suite> suite;
  std::string claim = "This shows only that these tests pass.";
  std::optional<Id> state_bound;
};

[[nodiscard]] TestPlan complete_plan(const Model& model, const SuiteOptions& options,
                                     const Budget& budget = Budget());

/// Runs tests that `model` defines on `box`, which takes the model's inputs. A failure is confirmed, shrunk
/// and diagnosed. A share of the tests that passes gives `kSharePassed`.
/// `model` is plain and deterministic, and has outputs: see `plain_model` and `with_outputs`.
[[nodiscard]] TestResult test_with(const Model& model, const TestPlan& plan, Box& box,
                                   const TestOptions& options = {}, const Budget& budget = Budget());

/// `test_with` a complete suite. A nondeterministic model is tested by `test_nondeterministic`, and a box
/// that has no reset by `test_without_reset`.
[[nodiscard]] TestResult test_model(const Model& model, Box& box, const TestOptions& options = {},
                                    const Budget& budget = Budget());

}  // namespace misstep
