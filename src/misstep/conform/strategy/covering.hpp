#pragma once

#include "misstep/conform/plan.hpp"

namespace misstep {

/// Follows the tests of the plan's cover step by step.
///
/// Any answer that the model allows is right. If the system makes another choice than a test, the test goes
/// on from its nearest step that starts there, or begins again. It is a pass only if every step was made as
/// planned; one is given up after `repeats_for` misses.
void follow_cover(const TestPlan& plan, const TestOptions& options, Pool& pool, TestResult& result);

}  // namespace misstep
