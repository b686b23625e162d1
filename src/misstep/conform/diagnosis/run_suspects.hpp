#pragma once

#include <span>

#include "misstep/base/budget.hpp"
#include "misstep/model/edge_change.hpp"

namespace misstep {

struct RunSuspects {
  EdgeChanges changes;  ///< likeliest first
  State start = kNone;  ///< another state from which the model as it is can give every run
};

/// The changes to the output or the target of one edge after which `model` can give `failure` and all the
/// `others`. If there are none, the edges that could be added beside one, as a further choice. `model` may
/// have choices, variables and a stack; one without outputs has no suspects. `outputs` begin with the
/// model's.
///
/// Each candidate is followed from where the failing run can first take its edge, so a wrong one is dropped
/// after a few steps, however long the run is.
[[nodiscard]] RunSuspects suspects_from_runs(const Model& model, const Names& outputs, const Run& failure,
                                             std::span<const Run> others, const Budget& budget);

}  // namespace misstep
