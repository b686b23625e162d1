#pragma once

#include "misstep/cover/goals.hpp"

namespace misstep::cover {

/// Covers a hierarchy that has variables, but no stack, without flattening all of it.
///
/// Each goal gets a valid run in the `pass_graphs`, which prefers steps to other goals that have none yet.
/// The contexts that these runs visit are unfolded, and covered as a flat model: the solution's. Its bound is
/// just one test.
[[nodiscard]] Solution cover_guarded_modules(const Hierarchy& hierarchy, const Goals& goals,
                                             const CoverOptions& options, const Budget& budget);

}  // namespace misstep::cover
