#pragma once

#include <cstdint>
#include <vector>

#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/minimize.hpp"

// The last steps for a suite that was made in memory, from the minimal machine.

namespace misstep {

/// Adds tests until each transition of `machine` as drawn is followed by the identifier of its target. A
/// system that was built from the drawing has a copy of each equivalent state, and any copy may be wrong.
void check_as_drawn(const Mealy& machine, const Minimized& minimized, const Identifiers& identifiers,
                    std::vector<Word>& tests);

/// `tests` in an order that shows faults early: first, greedily, those that take the most new transitions
/// for their cost, then the rest shuffled, so that no transition's checks all come late.
[[nodiscard]] std::vector<Word> likely_faults_first(const Mealy& machine, std::vector<Word> tests,
                                                    double reset_cost, std::uint64_t seed);

}  // namespace misstep
