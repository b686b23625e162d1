#pragma once

#include <string>

#include "misstep/explain/follow.hpp"

namespace misstep {

/// One line each.
[[nodiscard]] std::string live_violation_text(const std::string& path, const LiveViolation& violation);
[[nodiscard]] std::string live_violation_json(const LiveViolation& violation);

/// The totals, and what was left unjudged. No line feed ends it.
[[nodiscard]] std::string following_text(const FollowedCases& result);

}  // namespace misstep
