#pragma once

#include <optional>

#include "misstep/base/budget.hpp"
#include "misstep/game/transducer.hpp"

namespace misstep {

/// A shortest word on which two deterministic machines of one kind differ: in an output, in whether they
/// define it, or, as acceptors, in whether they accept it.
///
/// Searches pairs of states breadth first, skipping pairs already merged: Hopcroft and Karp (1971). It visits
/// fewer pairs than the two have states.
[[nodiscard]] std::optional<Word> first_difference(const Transducer& a, const Transducer& b,
                                                   const Budget& budget);

}  // namespace misstep
