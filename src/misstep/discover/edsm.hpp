#pragma once

#include <optional>
#include <span>

#include "misstep/base/budget.hpp"
#include "misstep/discover/sample.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep::discovery {

/// What an event of a recorded run stands for.
struct Step {
  Input input = kNone;
  Output output = kNone;
};

/// A partial Mealy machine for the runs of `sample`, by evidence-driven state merging (Lang, Pearlmutter and
/// Price, 1998). The evidence for a merge is the number of outputs that then agree.
///
/// With `noise` 0, no merge makes two outputs disagree, so the machine gives every output of runs that do not
/// contradict each other. Otherwise about that share of the outputs may be wrong, and the majority decides.
/// Nothing if it needs more than `most_states`.
[[nodiscard]] std::optional<Mealy> edsm(const Sample& sample, std::span<const Step> steps, Id inputs,
                                        double noise, Id most_states, const Budget& budget);

}  // namespace misstep::discovery
