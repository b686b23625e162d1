#pragma once

#include <memory>
#include <string>

#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

/// What follows the words of a streamed suite. Each table is by state of the minimal machine, or has one
/// entry for all states. Words are cut where the machine leaves an input open.
struct Suffixes {
  Identifiers inner;  ///< after the state cover, and after all but the last input beyond it
  Identifiers last;   ///< after the last input; empty: as `inner`
};

/// The suite "state cover, then up to `extra_states` + 1 inputs, then a suffix", made test by test in memory
/// that does not grow with their number. Where some states cannot be separated, the middle part goes on until
/// state counting ends it. The cover is that of `machine` as drawn, equivalent states included.
///
/// It is complete if, for any two separable states, the `inner` words of one and both tables' words of the
/// other have a separating prefix in common.
[[nodiscard]] std::unique_ptr<Suite> streamed_suite(const Mealy& machine, const Minimized& minimized,
                                                    const Suffixes& suffixes, Id extra_states,
                                                    std::string method, const Budget& budget = Budget());

}  // namespace misstep
