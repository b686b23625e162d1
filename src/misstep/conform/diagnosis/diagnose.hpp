#pragma once

#include <functional>

#include "misstep/conform/plan.hpp"

namespace misstep {

struct DiagnosisOptions {
  Id max_changes = 8;
  /// Lists the tests that passed before the failure, if the oracle could not hold them all.
  std::function<void(const TestSink&)> passed_tests;
};

/// Looks for the fewest changes that turn the plan's model into the system, lists the differences, and makes
/// `failure` as short as they allow. The oracle holds `failure`. Both results are sound at any moment, also
/// when this throws.
///
/// It tries, in this order: changes to arrows as they were drawn; single changes to the table; a few changes
/// to the table; and learning the system. A guess must pass its own suite, which is complete for at least as
/// many states as the model's is. Of a partial model, which cannot be learned, the rest of the suite is run.
void diagnose(const TestPlan& plan, Oracle& oracle, const DiagnosisOptions& options, Failure& failure,
              Diagnosis& diagnosis);

}  // namespace misstep
