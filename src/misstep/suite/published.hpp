#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/separators.hpp"
#include "misstep/suite/suite.hpp"

// Two published methods that hold their whole suite in memory. Every state of the machine must be reachable,
// and every two separable. It may be partial. One test may be a prefix of another. docs/suites.md has the
// proofs.

namespace misstep {

/// The H method: each pair of words that must be told apart gets the suffix that adds least to the tests
/// so far. Dorofeeva, El-Fakih and Yevtushenko, "An improved conformance testing method" (2005).
[[nodiscard]] std::vector<Word> h_tests(const Mealy& machine, const Separators& separators,
                                        const SuiteOptions& options, const Budget& budget);

/// The SPY method: harmonised identifiers, spread over words that are already proved to converge. Simão,
/// Petrenko and Yevtushenko, "On reducing test length for FSMs with extra states" (2012).
[[nodiscard]] std::vector<Word> spy_tests(const Mealy& machine, const Identifiers& harmonised,
                                          const SuiteOptions& options, const Budget& budget);

}  // namespace misstep
