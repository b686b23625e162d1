#pragma once

#include <memory>

#include "misstep/conform/diagnosis/investigate.hpp"
#include "misstep/conform/plan.hpp"

namespace misstep {

/// For a deterministic system with a reset, which has failed the plan's suite as `result` says. Every run is
/// held against all earlier ones, and further tests can prove a cause.
[[nodiscard]] std::unique_ptr<Referee> table_referee(const TestPlan& plan, const TestOptions& options,
                                                     Pool& pool, const TestResult& result);

}  // namespace misstep
