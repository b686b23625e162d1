#pragma once

#include "misstep/cover/goals.hpp"

namespace misstep::cover {

/// Covers every goal of every module in some context, without flattening: the time goes by the size of the
/// modules and of the tests. Variables and the stack are ignored. The solution's model is the part of the
/// flat one that the tests visit.
[[nodiscard]] Solution cover_modules(const Hierarchy& hierarchy, const Goals& goals,
                                     const CoverOptions& options, const Budget& budget);

/// A lower bound for the goals that have no fate, of which there must be one, as if nothing were guarded.
[[nodiscard]] Size unguarded_bound(const Hierarchy& hierarchy, const Goals& goals,
                                   std::span<const Fate> fates, const Objective& objective,
                                   const Budget& budget);

}  // namespace misstep::cover
