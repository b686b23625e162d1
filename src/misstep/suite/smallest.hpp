#pragma once

#include <optional>
#include <vector>

#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/separators.hpp"
#include "misstep/suite/suite.hpp"

// The method `auto`. Every state of the machine must be reachable, and every two separable. It may be
// partial.

namespace misstep {

/// The harmonised identifiers that make the smallest suite, of several that are tried.
[[nodiscard]] Identifiers cheapest_harmonised(const Mealy& machine, const Separators& separators,
                                              const SuiteOptions& options, const Budget& budget);

/// The cheapest chained suite that a search finds, or nothing if even one takes too long to make. It tries
/// state covers and orders of proof, then again and again drops parts of the best suite and adds only what
/// the proof lacks. Effort is counted in steps, never in seconds. One test may be a prefix of another.
[[nodiscard]] std::optional<std::vector<Word>> smallest_tests(const Mealy& machine,
                                                              const Separators& separators,
                                                              const Identifiers& harmonised,
                                                              const SuiteOptions& options,
                                                              const Budget& budget);

}  // namespace misstep
