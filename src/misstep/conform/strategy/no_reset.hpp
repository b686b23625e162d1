#pragma once

#include "misstep/box/box.hpp"
#include "misstep/conform/result.hpp"
#include "misstep/suite/checking_sequence.hpp"

namespace misstep {

/// Runs a `CheckingSequence` for `model` on `box`, which takes the model's inputs and is started once. A
/// failure is the whole run up to the first wrong output: it can be neither confirmed nor shrunk. `model` is
/// plain and deterministic, and has outputs.
[[nodiscard]] TestResult test_without_reset(const Model& model, Box& box, const SuiteOptions& options,
                                            double error = kDefaultError, const Budget& budget = Budget());

}  // namespace misstep
