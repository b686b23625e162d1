#pragma once

#include <span>
#include <utility>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep {

/// The strongly connected components of a graph, numbered so that no arc leads to a higher number.
struct Components {
  Id count = 0;
  std::vector<Id> of;  ///< by vertex
};

/// Tarjan, "Depth-first search and linear graph algorithms" (1972), without recursion. Linear time.
[[nodiscard]] Components strong_components(Id vertices, std::span<const std::pair<Id, Id>> arcs);

}  // namespace misstep
