#pragma once

#include "misstep/cover/goal_graph.hpp"
#include "misstep/model/unfolding.hpp"

namespace misstep::cover {

/// Covers the goals of a hierarchy by runs of its flat model, over that model's edges.
///
/// With variables or a stack, the coloured graph is that of the configurations, minimised. If they are too
/// many, a part of them is used: its paths are still valid, but it proves no goal uncoverable, and the bound
/// is that of the model as drawn.
[[nodiscard]] Solution cover_flat(const Model& model, const Origins& origins, const Goals& goals,
                                  const CoverOptions& options, const Budget& budget);

/// Plans tests on `painted`, and takes its fates. They are over the edges that its arcs stand for.
[[nodiscard]] Solution solve(GoalGraph& painted, const Wishes& wishes, const Budget& budget);
/// Withdraws what holds only if all configurations were searched: the bound, and the reasons for gaps.
void admit_partial_search(Solution& solution);

}  // namespace misstep::cover
