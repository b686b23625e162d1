#pragma once

#include "misstep/learn/learn.hpp"

namespace misstep {

/// Takes turns at building a hypothesis and testing it, until one stands. Sets the machine of `result`, whose
/// `input_names` are set, its proof and its rounds, also before it throws `NoVerdict`.
///
/// The oracle's system has a reset, real or made by homing, that is worth `reset_cost` inputs. `real` counts
/// what the system itself receives. `options.from` is flat.
void run_learning_loop(Oracle& oracle, const Pool& real, double reset_cost, const LearnOptions& options,
                       const Inspector& inspect, Learning& result);

}  // namespace misstep
