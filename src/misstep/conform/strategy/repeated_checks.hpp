#pragma once

#include <cstdint>

#include "misstep/base/budget.hpp"
#include "misstep/box/box.hpp"
#include "misstep/conform/result.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

struct RepeatOptions {
  Id extra_states = 1;
  double min_chance = 0.1;   ///< a fault is to be found if a check shows it at least this often
  double confidence = 0.99;  ///< the probability that it is
  std::uint64_t seed = 1;
  bool no_reset = false;
  double shrink_seconds = 30;
};

/// How often each check is made. Throws `UsageError` if a probability is out of range.
[[nodiscard]] std::uint64_t repeats_for(const RepeatOptions& options);

/// Tests `box`, which takes the model's inputs, against a plain model with outputs that may have choices. Any
/// answer that the model allows is right.
///
/// The checks are those of `CheckAgenda`, for every state that the box is seen to reach. Runs are steered by
/// the answers so far, and chain many checks. A check counts only if its transition has not been taken in
/// that run, so that a fault in it cannot have led the box astray beforehand. A failure is shortened by
/// walking straight to its last few inputs.
[[nodiscard]] TestResult test_nondeterministic(const Model& model, Box& box,
                                               const RepeatOptions& options = {},
                                               const Budget& budget = Budget());

}  // namespace misstep
