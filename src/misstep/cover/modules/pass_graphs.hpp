#pragma once

#include <vector>

#include "misstep/cover/modules/module_graphs.hpp"

namespace misstep::cover {

/// The valid ways through a module with variables, for all the values with which runs enter it. A node is a
/// place in the module, the values there, and the values on entry. An arc is an edge, a stay in a state, or a
/// link from the start or to the end. Each set of values on entry and on leaving has its own link to the end,
/// an exit.
struct PassGraph {
  struct Stay {
    State state = kNone;
    Site exit;  ///< in a superstate: of the module inside
  };

  Graph graph;
  std::vector<Stay> stays;  ///< by arc
};

struct PassGraphs {
  std::vector<PassGraph> modules;
  Palette palette;            ///< for all their arcs: colour `kWays * goal + way`
  std::vector<bool> reached;  ///< by goal: whether a run gets there, even if it cannot end
  Id configurations = 0;
  bool whole = false;
};

/// Builds the graphs breadth first, up to about `most` configurations. No module may have a stack.
///
/// A module is explored once for each set of values on entry, however many contexts it has: the tabulation of
/// Reps, Horwitz and Sagiv, "Precise interprocedural dataflow analysis via graph reachability" (1995).
[[nodiscard]] PassGraphs pass_graphs(const Hierarchy& hierarchy, const Goals& goals, Id most,
                                     const Budget& budget);

}  // namespace misstep::cover
