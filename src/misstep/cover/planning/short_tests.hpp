#pragma once

#include "misstep/base/random.hpp"
#include "misstep/cover/planning/plan.hpp"

namespace misstep::cover {

/// The trim graph of the arcs that lie on a test of at most `max_length` inputs.
[[nodiscard]] Graph within_length(Graph graph, Amount max_length);

/// Tests of at most `wishes.max_length` inputs that cover such a graph, starting from those of `tests` that
/// fit. A new test starts at the colour that is furthest away, and grows at both ends by the least detour to
/// a new colour. Then a few tests at a time are taken out and made anew, while that does no harm.
[[nodiscard]] std::vector<Path> short_tests(const Graph& graph, std::vector<Path> tests, const Wishes& wishes,
                                            Random& random, const Budget& budget);

/// A lower bound on the number of such tests: they must have room for the shortest circulation.
[[nodiscard]] Amount fewest_short_tests(Graph graph, Amount fewest, Amount max_length, const Budget& budget);

}  // namespace misstep::cover
