#pragma once

#include "misstep/model/edge_change.hpp"
#include "misstep/repair/repair.hpp"

namespace misstep {

/// Up to three changes to arrows as they are drawn, after which `model` gives every run of `runs`. It is
/// deterministic, and has the inputs and outputs of the runs, of which the first `drawn_outputs` are its own.
///
/// It is stepped and never laid out, so no counter is cut off. Its undrawn events may be ignored or refused;
/// where they are open, a run that has one needs an added arrow. The changes are those of `Mutants`.
[[nodiscard]] RepairsOf<EdgeChange> least_arrow_repairs(Model model, Id drawn_outputs, const RunTree& runs,
                                                        const RepairOptions& options, const Budget& budget);

}  // namespace misstep
