#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "misstep/oracle/flakiness.hpp"

namespace misstep {

/// Sentences that start with "Likely cause", or with "Perhaps" if nothing is known.
[[nodiscard]] std::string flaky_cause_text(const FlakyCause& cause, const Names& inputs);
/// `guess`, and for some `seconds` or `earlier`.
[[nodiscard]] nlohmann::ordered_json flaky_cause_json(const FlakyCause& cause, const Names& inputs);

}  // namespace misstep
