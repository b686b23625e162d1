#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/identify/separators.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

/// The H method: each pair of words that must be told apart gets the suffix that adds least to the tests
/// so far. Dorofeeva, El-Fakih and Yevtushenko, "An improved conformance testing method" (2005).
///
/// The whole suite is held in memory, and one test may be a prefix of another. Every state of `machine` must
/// be reachable, and every two separable. It may be partial. docs/theory/complete-suites.md has the proof.
[[nodiscard]] std::vector<Word> h_tests(const Mealy& machine, const Separators& separators,
                                        const SuiteOptions& options, const Budget& budget);

}  // namespace misstep
