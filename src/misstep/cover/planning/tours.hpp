#pragma once

#include <optional>
#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/cover/planning/quotient.hpp"

// Short tests along given routes. Finding the shortest is an asymmetric travelling salesman problem.

namespace misstep::cover {

/// A test for each route through `parts.dag`, which inside a component always goes to the nearest new colour.
/// Nothing if the searches take much more than linear time, or time is up.
[[nodiscard]] std::optional<std::vector<Path>> nearest_neighbour_tours(const Graph& graph,
                                                                       const Condensation& parts,
                                                                       std::vector<Path> routes,
                                                                       Random& random, const Budget& budget);

/// Arcs that tests must take, and arcs by which to join them.
struct Patching {
  std::vector<Amount> least;
  std::vector<bool> joints;
  Id rounds = 0;
};

/// Tests through the required arcs: the best circulation, then joints to its stray cycles as further required
/// arcs, and again. After `rounds` rounds, what is there is only joined. After Karp's patching (1979).
///
/// Every required arc must be reached from the start over joints. If some k tests take them all and all the
/// joints between components, there are at most k, unless resets have a price.
[[nodiscard]] std::vector<Path> patched_tours(const Graph& graph, const Condensation& parts,
                                              Patching patching, const Objective& objective, Random& random,
                                              const Budget& budget);

}  // namespace misstep::cover
