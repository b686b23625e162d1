#pragma once

#include <cstddef>

#include "misstep/base/random.hpp"
#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// `machine` with up to `faults` transitions changed: a quarter in their output, the rest in their target.
Mealy with_faults(Mealy machine, std::size_t faults, Random& random);

/// Runs of `machine` on random inputs. One ends early where the machine is not defined.
RunTree random_runs(const Mealy& machine, std::size_t count, std::size_t length, Random& random);

bool gives_all(const Mealy& machine, const RunTree& runs);

}  // namespace misstep
