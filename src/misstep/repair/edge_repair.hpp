#pragma once

#include "misstep/repair/edge_choices.hpp"
#include "misstep/repair/repair.hpp"

namespace misstep {

/// The fewest edges to change or add, in the ways that `EdgeChoices` lists, so that a machine with variables,
/// a stack or choices gives every run: remark 5 of Kumar, Kumar and Viswanathan (2005). Among least repairs,
/// those that touch the fewest fields come first, and none is listed that only adds to another.
///
/// A greedy search gives upper bounds. The lower bound is the optimum of an `EdgeFormula`, which gains the
/// runs that its solutions get wrong until the bounds meet or a solution gets none wrong.
[[nodiscard]] RepairsOf<EdgeChange> least_edge_repairs(const EdgeProblem& problem,
                                                       const RepairOptions& options, const Budget& budget);

}  // namespace misstep
