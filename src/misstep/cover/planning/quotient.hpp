#pragma once

#include "misstep/cover/planning/graph.hpp"

namespace misstep::cover {

/// The smallest graph with the same paths, read as sequences of edges and paints. `graph` must be trim, and
/// no two arcs out of one node may agree in both. O(m log n).
///
/// Valmari, "Fast brief practical DFA minimization" (2012), which needs no table of nodes times labels.
[[nodiscard]] Graph minimised(Graph graph);

/// A trim graph with each strongly connected component shrunk to one arc that has all its colours, or to one
/// node if it has none. Arcs lead to lower nodes. Colours that always come together become one.
struct Condensation {
  Graph dag;  ///< an arc's `edge` is the arc between components that it stands for, or `kNone`
  std::vector<Id> component;  ///< by node of the original

  [[nodiscard]] bool inside(const Arc& arc) const { return component[arc.from] == component[arc.to]; }
};

[[nodiscard]] Condensation condense(const Graph& graph);

}  // namespace misstep::cover
