#pragma once

#include "misstep/conform/options.hpp"
#include "misstep/conform/result.hpp"
#include "misstep/conform/system_under_test.hpp"

namespace misstep {

/// Tests a system against `model`, as it was read: with any modules, nested states, variables and choices.
/// `system` is a `Box` that takes the model's inputs, or a `System` to open copies of.
///
/// A deterministic model gets the suite of `plan_suite`, or without a reset a checking sequence. A model with
/// choices gets checks that are repeated. A failure is confirmed, shrunk and diagnosed, as far as the system
/// can be asked again.
///
/// Throws `UsageError` for a model or options that cannot work. If the system cannot be used or time runs
/// out, the verdict is inconclusive.
[[nodiscard]] TestResult test_model(const Model& model, SystemUnderTest system,
                                    const TestOptions& options = {}, const Budget& budget = Budget());

}  // namespace misstep
