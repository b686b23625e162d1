#pragma once

#include <optional>

#include "misstep/cover/planning/plan.hpp"

namespace misstep::cover {

/// The best tests of all, or `known` if none are better; nothing if there are over 64 colours or the search
/// grows too large. `fewest` is a lower bound on their number.
///
/// A* over pairs of a node and the colours shown so far, with a reset as one more move.
[[nodiscard]] std::optional<std::vector<Path>> best_tests(const Graph& graph, const std::vector<Path>& known,
                                                          Amount fewest, const Wishes& wishes,
                                                          const Budget& budget);

}  // namespace misstep::cover
