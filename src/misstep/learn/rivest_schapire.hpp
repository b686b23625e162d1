#pragma once

#include "misstep/learn/learner.hpp"

namespace misstep {

/// Finds the transition behind a counterexample, by replacing prefixes with the access words of their states
/// (Rivest and Schapire, 1993). The suffix will be asked many times, so the search gallops from the end to
/// find a short one: O(log m) questions for m inputs, and then one for each input of a long suffix, which is
/// dropped if it is not needed.
[[nodiscard]] WrongTransition find_wrong_transition(Oracle& oracle, const Hypothesis& hypothesis,
                                                    Word counterexample);

}  // namespace misstep
