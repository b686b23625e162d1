#pragma once

#include <optional>
#include <vector>

#include "misstep/suite/search_context.hpp"
#include "misstep/suite/suite.hpp"

// The method `auto`. Every state of the machine must be reachable, and every two separable. It may be
// partial.

namespace misstep {

/// The harmonised identifiers that make the smallest suite, of several that are tried.
[[nodiscard]] Identifiers cheapest_harmonised(const Mealy& machine, const Separators& separators,
                                              const SuiteOptions& options, const Budget& budget);

struct SmallSuite {
  std::vector<Word> tests;  ///< one may be a prefix of another
  const char* method = "";
};

/// The cheapest suite that a search finds by chaining or by weaving, or nothing if even one takes too long to
/// make. It tries state covers, identifiers and orders of proof, then again and again drops parts of the best
/// suite and adds only what the proof lacks. Effort is counted in steps, never in seconds.
[[nodiscard]] std::optional<SmallSuite> smallest_tests(const Mealy& machine, const Separators& separators,
                                                       const Identifiers& harmonised,
                                                       const SuiteOptions& options, const Budget& budget,
                                                       const Effort& effort = {});

}  // namespace misstep
