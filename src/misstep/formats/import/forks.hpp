#pragma once

#include <string>
#include <vector>

#include "misstep/statechart/statechart.hpp"

namespace misstep::import {

/// Gives the forks and joins of a diagram the regions that they stand for. Labels are still whole, in
/// `event`.
///
/// People draw the branches of a fork as plain siblings, so each branch gets a region of the states that only
/// it reaches. Arrows into a join that have different labels each lead to a state that waits for the others.
void add_regions_of_forks(Statechart& chart, std::vector<std::string>& notes);

}  // namespace misstep::import
