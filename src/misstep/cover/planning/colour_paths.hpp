#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "misstep/cover/planning/graph.hpp"

// Paths with many colours, in a trim graph whose arcs lead to lower nodes. Only colours that `shown` lacks
// count. Both searches take what they use from `work`, in words of 64 colours, and give up when it runs out.

namespace misstep::cover {

/// One path for each set of colours that no other path's set contains. The dynamic programme, which is
/// exponential in the number of colours, or in the most that one path has.
[[nodiscard]] std::optional<std::vector<Path>> maximal_paths(const Graph& dag, const Tally& shown,
                                                             std::size_t& work);

/// A path with at least the square root of the most colours that any path has: the transitive greedy method.
/// It extends, at each node, the best sets of all its descendants. We depart from it in keeping of those just
/// enough to lack every colour that one of them lacks, which needs no transitive closure.
[[nodiscard]] std::optional<Path> colourful_path(const Graph& dag, const Tally& shown, std::size_t& work);

}  // namespace misstep::cover
