#pragma once

#include "misstep/conform/options.hpp"

// A strategy runs tests until all have passed or one fails. It then sets the verdict of a pass, or the
// failure as it was seen, and leaves the rest to `investigate`. It throws `NoVerdict` if it cannot go on.

namespace misstep {

/// Runs listed tests in order, on all copies at once. The failure is the same for any number of them. Shows
/// progress, and says early if the suite will take hours.
void run_suite(const Mealy& machine, const Suite& suite, const Portion& portion, Pool& pool,
               TestResult& result);

/// `run`, which differs from `model` in its last output only, as a failure.
[[nodiscard]] Failure failure_of(const Mealy& model, const Run& run, Failure::Length length);

}  // namespace misstep
