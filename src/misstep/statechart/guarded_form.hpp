#pragma once

#include <optional>

#include "misstep/model/model.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// A chart without JavaScript as a flat model that still has its variables, to be shown or written: a state
/// for each set of active states, and an edge for each way through a step, with the guards and assignments
/// that the interpreter met on it. The caller declares the variables.
///
/// Nothing, if that would take more than `max_states`, or if a step may go round a loop.
[[nodiscard]] std::optional<Model> guarded_form(const Statechart& chart, Id max_states);

}  // namespace misstep
