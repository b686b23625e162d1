#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/identify/identifiers.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

/// The SPY method: harmonised identifiers, spread over words that are already proved to converge. Simão,
/// Petrenko and Yevtushenko, "On reducing test length for FSMs with extra states" (2012).
///
/// The whole suite is held in memory, and one test may be a prefix of another. Every state of `machine` must
/// be reachable, and every two separable. It may be partial. docs/theory/complete-suites.md has the proof.
[[nodiscard]] std::vector<Word> spy_tests(const Mealy& machine, const Identifiers& harmonised,
                                          const SuiteOptions& options, const Budget& budget);

}  // namespace misstep
