#pragma once

#include <string>

#include "misstep/conform/plan.hpp"

namespace misstep {

/// Hexadecimal digits that name a model and a plan together, so that parts of one job know each other.
/// The file's name and layout do not count. A complete suite is known by its options and its first tests;
/// any other by all its tests.
[[nodiscard]] std::string job_id(const TestPlan& plan);

}  // namespace misstep
