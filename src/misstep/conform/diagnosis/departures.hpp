#pragma once

#include "misstep/compare/differences.hpp"
#include "misstep/oracle/oracle.hpp"

namespace misstep {

/// Each way in which a run in the oracle's tree first departs from `model`, with the shortest such run.
[[nodiscard]] Differences observed_differences(const Mealy& model, const Names& inputs, const Oracle& oracle);

/// The first state from which `model` gives every run in the oracle's tree, or `kNone`.
[[nodiscard]] State fitting_start(const Mealy& model, const Oracle& oracle);

}  // namespace misstep
