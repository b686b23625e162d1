#pragma once

#include <string>
#include <vector>

#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// Fills in `inputs` and `stimuli`: an input for each event that comes from outside, for each timer, and for
/// each run of conditions on outside data that a step can meet. Returns the events that are left out because
/// the chart raises or sends them itself.
std::vector<std::string> find_inputs(Statechart& chart);

/// `chart` under real time, in which other inputs take no time. A timer's input is named after what is left
/// of it, so there may be new inputs after the old ones. Throws `InputError` at a timer without a length.
[[nodiscard]] Statechart with_clock(Statechart chart);

}  // namespace misstep
