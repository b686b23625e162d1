#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/cover/planning/graph.hpp"

namespace misstep::cover {

struct Wishes {
  Objective objective;
  std::optional<Amount> max_length;  ///< at least 1
  std::uint64_t seed = 1;
  Id haste = 1;  ///< divides the effort that goes into shortening tests
};

struct Plan {
  std::vector<Path> tests;
  Size bound;  ///< no tests are better, by the objective
};

/// Tests that show every colour of a trim graph, which `within_length` has cut to the limit if there is one.
///
/// One flow gives the best if the arcs that no cover can avoid hang together, as with the transitions of a
/// plain graph. Otherwise: the fewest routes through the components, short tours along them, and an exact
/// search if the colours are few. Throws `OutOfBudget` only if it has no tests yet.
[[nodiscard]] Plan plan_tests(const Graph& graph, const Wishes& wishes, const Budget& budget);

/// A bound for any graph whose tests map to tests of the trim `graph`, with the same costs and colours.
[[nodiscard]] Size flow_bound(const Graph& graph, Amount fewest, const Wishes& wishes, const Budget& budget);

}  // namespace misstep::cover
