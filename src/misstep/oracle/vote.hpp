#pragma once

#include <cstdint>
#include <vector>

#include "misstep/oracle/contradiction.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

/// By how many votes an output must lead all others together.
struct Margins {
  std::uint32_t if_expected = 1;
  std::uint32_t otherwise = 1;
  std::uint32_t otherwise_after_noise = 1;  ///< once any run has dissented
};

/// The outputs for `inputs`, each settled by a vote, up to the first that differs from `expected`. `runs` are
/// votes that are already cast, and may end early. Each run that loses joins `outvoted`, after the winner.
/// Throws `Contradiction` if an output gets no majority.
[[nodiscard]] Word vote(Pool& pool, WordView inputs, WordView expected, Margins margins,
                        std::vector<Word> runs, std::vector<Disagreement>& outvoted);

}  // namespace misstep
