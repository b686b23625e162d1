#pragma once

#include "misstep/cover/cover.hpp"

namespace misstep::cover {

/// Whether the goals of `model` are the arrows of its chart, since its edges are a product of regions,
/// history or the values of scripts, or show one arrow twice.
[[nodiscard]] bool is_covered_by_arrows(const Model& model);

/// Tests for the arrows, states or conditions of the model's chart. If there are few configurations, they
/// are planned on all of them. Otherwise they are planned on those that walks meet, each of which goes on to
/// the nearest goal that is left, so the product of the regions is never built.
[[nodiscard]] Cover cover_chart(const Model& model, const CoverOptions& options, const Budget& budget);

}  // namespace misstep::cover
