#pragma once

#include <cstddef>
#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/cover/planning/graph.hpp"

namespace misstep::cover {

/// Paths that cover a condensed graph. Each will become one test.
struct Routes {
  std::vector<Path> paths;
  Amount lower_bound = 0;  ///< on their number
};

/// What one attempt at an exact answer may spend: about a fifth of a second.
inline constexpr std::size_t kExactWork = 100'000'000;

/// Few paths that show all colours of `dag`, a trim graph whose arcs lead to lower nodes.
///
/// A flow is exact if no colour is on two arcs, and the dynamic programme if it fits in `exact_work`.
/// Otherwise paths are taken greedily until the programme can finish, and flows then merge what they can.
[[nodiscard]] Routes fewest_routes(const Graph& dag, Random& random, const Budget& budget,
                                   std::size_t exact_work = kExactWork);

/// By arc, 1 for just enough of `candidates` to show all their colours, picked at random; otherwise 0.
[[nodiscard]] std::vector<Amount> pick_carriers(const Graph& graph, std::vector<Id> candidates,
                                                Random& random);

/// The arcs that `paths` take, each once.
[[nodiscard]] std::vector<Id> arcs_in(const Graph& graph, std::span<const Path> paths);

}  // namespace misstep::cover
