#pragma once

#include <vector>

#include "misstep/cover/goals.hpp"

namespace misstep::cover {

/// An arc of a module's graph.
struct Site {
  Id module = kNone;
  Id arc = kNone;
};

/// A module as a trim graph, whose paths are the ways through it: its passes. Its colours are its own states
/// or edges. A superstate is an arc, a call, that costs as much as the cheapest pass through the module
/// inside, and is as long as the shortest. A module that no test can enter and leave has no arcs.
struct ModuleGraph {
  Graph graph;                ///< the `edge` of a call is its state
  std::vector<Id> callees;    ///< by arc: the module that it calls, or `kNone`
  std::vector<Site> callers;  ///< none, for the top

  [[nodiscard]] bool used() const { return !graph.arcs.empty(); }
};

struct ModuleGraphs {
  std::vector<ModuleGraph> modules;  ///< as in the hierarchy, so the top is last
  std::vector<Fate> fates;           ///< by goal
};

[[nodiscard]] ModuleGraphs module_graphs(const Hierarchy& hierarchy, const Goals& goals);

/// A number for each arc of each module.
template <class Number>
using BySite = std::vector<std::vector<Number>>;

}  // namespace misstep::cover
