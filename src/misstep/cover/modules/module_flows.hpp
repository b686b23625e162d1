#pragma once

#include <span>

#include "misstep/cover/modules/module_graphs.hpp"
#include "misstep/cover/planning/postman.hpp"

namespace misstep::cover {

/// A circulation in each module, with one pass for each call of it. Any way to hand passes to calls gives
/// tests.
struct ModuleFlows {
  std::vector<Circulation> modules;
  Size size;
  Amount inputs = 0;
  Size bound;
};

/// Flows that take each arc at least as often as `least` says, where the arcs that it asks for hang together
/// and touch every call. The bound is for showing every colour. The top module must be used.
///
/// From the innermost module outwards, each finds the passes that it needs, and shares them out among its
/// calls in proportion to the linear relaxation. A module of height h then needs at most h times its passes
/// in the relaxation: rounding a call up adds at most one use, and its own cover has that one. So the tests
/// are at most the depth times the least, the ratio of Mosk-Aoyama and Yannakakis, "Testing hierarchical
/// systems" (2005). Equal shares are tried too, and stand alone if the relaxation is too large to solve.
[[nodiscard]] ModuleFlows module_flows(std::span<const ModuleGraph> modules, const BySite<Amount>& least,
                                       const Objective& objective, const Budget& budget);

}  // namespace misstep::cover
