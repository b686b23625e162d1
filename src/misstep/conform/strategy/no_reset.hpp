#pragma once

#include "misstep/conform/options.hpp"

namespace misstep {

/// Runs a `CheckingSequence` on a system that is started once. A failure is the whole run up to the first
/// wrong output.
void run_checking_sequence(const Machine& machine, const TestOptions& options, Pool& pool,
                           TestResult& result);

}  // namespace misstep
