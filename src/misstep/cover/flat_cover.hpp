#pragma once

#include "misstep/cover/goals.hpp"
#include "misstep/model/unfolding.hpp"

namespace misstep::cover {

/// Covers the goals of a hierarchy by runs of its flat model, over that model's edges.
///
/// With variables or a stack, the coloured graph is that of the configurations, minimised. If they are too
/// many, a part of them is used: its paths are still valid, but it proves no goal uncoverable, and the bound
/// is that of the model as drawn.
[[nodiscard]] Solution cover_flat(const Model& model, const Origins& origins, const Goals& goals,
                                  const CoverOptions& options, const Budget& budget);

}  // namespace misstep::cover
