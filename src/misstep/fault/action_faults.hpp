#pragma once

#include <string>
#include <vector>

#include "misstep/statechart/statechart.hpp"

// Wrong versions of the actions of one arrow or state of a chart.

namespace misstep {

/// `actions` with one assignment, script, `raise`, `send` or `cancel` dropped, or the limit of one `if` off
/// by one.
[[nodiscard]] std::vector<Statechart::Actions> with_one_slip(const Statechart& chart,
                                                             const Statechart::Actions& actions);

/// The assignments that a program of `chart` may well have: those of the chart, and for each variable of
/// theirs a step up, a step down, 0 and 1, or the two truth values.
[[nodiscard]] Statechart::Actions likely_assignments(const Statechart& chart);

/// `actions` with one of `assignments` in place of one to its variable, or after them if they have none.
[[nodiscard]] std::vector<Statechart::Actions> with_other_assignment(const Statechart::Actions& actions,
                                                                     const Statechart::Actions& assignments);

/// The outputs that `actions` always give.
[[nodiscard]] std::vector<std::string> outputs_in(const Statechart::Actions& actions);
/// Makes them give `outputs` instead, where the first one stood.
void set_outputs(Statechart::Actions& actions, const std::vector<std::string>& outputs);

}  // namespace misstep
