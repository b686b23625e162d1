#pragma once

#include <cstdint>

#include "misstep/conform/options.hpp"

namespace misstep {

/// How often each check is made. Throws `UsageError` if a probability is out of range.
[[nodiscard]] std::uint64_t repeats_for(const TestOptions& options);

/// Tests a system against a plain model with outputs that has choices. Any answer that the model allows is
/// right.
///
/// The checks are those of `CheckAgenda`, for every state that the system is seen to reach. Runs are steered
/// by the answers so far, and chain many checks. A check counts only if its transition has not been taken in
/// that run, so that a fault in it cannot have led the system astray beforehand. A failing run is long, and
/// would need all its choices to be made again, so it is cut by walking straight to its last few inputs.
///
/// Unless the complete claim is asked for, too many checks are made without extra states, and if the answers
/// leave too many sets of states possible, random runs take the place of checks.
void run_repeated_checks(const Model& model, const TestOptions& options, Pool& pool, TestResult& result);

}  // namespace misstep
