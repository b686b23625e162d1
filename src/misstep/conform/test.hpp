#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/conform/result.hpp"
#include "misstep/conform/suite_run.hpp"
#include "misstep/model/model.hpp"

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
};

/// Runs a complete suite for `model` on `box`, which takes the model's inputs. A failure is confirmed, shrunk
/// and diagnosed. `model` is plain and deterministic, and has outputs: see `with_outputs`.
[[nodiscard]] TestResult test_model(const Model& model, Box& box, const TestOptions& options = {},
                                    const Budget& budget = Budget());

/// The same with any tests that `model` defines. The claim of a pass is just that they passed.
[[nodiscard]] TestResult test_with(const Model& model, const Suite& tests, Box& box,
                                   const TestOptions& options = {}, const Budget& budget = Budget());

}  // namespace misstep
