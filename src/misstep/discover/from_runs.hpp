#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/discover/edsm.hpp"
#include "misstep/discover/guess.hpp"

namespace misstep::discovery {

/// What the events of a sample of runs stand for.
struct Runs {
  std::vector<Step> steps;  ///< by event
  Id inputs = 0;
};

/// A minimal, partial Mealy machine for the runs of `sample`. Held-back runs
/// choose how it is found, and how many outputs may be noise. Throws `NoVerdict` if no machine of
/// `kMostStates` is found.
[[nodiscard]] Guess mealy_from_runs(const Sample& sample, const Runs& runs, bool keep_noise,
                                    const Budget& budget);

}  // namespace misstep::discovery
