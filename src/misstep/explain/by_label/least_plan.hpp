#pragma once

#include "misstep/explain/by_label/deepening.hpp"
#include "misstep/explain/by_table/automaton.hpp"

namespace misstep {

/// Proves the first of `plans` a cheapest or finds a cheaper one; failing that, raises their lower bound.
///
/// SAT proposes a cheapest plan for the windows known so far, and `checker` runs it on the whole log. Each
/// failure adds the shortest window that no state gets through. The formula so grows with the kinds of error,
/// not with the length of the log.
void find_least_plan(const LabelledProgram& program, const Automaton& automaton, PlanChecker& checker,
                     const EditRules& rules, const Budget& budget, Plans& plans);

}  // namespace misstep
