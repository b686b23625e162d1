#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/statechart/statechart.hpp"

namespace misstep::import {

/// Values for a chart's named constants, each as NAME=VALUE.
using Constants = std::vector<std::string>;

/// The constants that a file declares, as in "MAX = 3; STRICT = true", and those that are `given`, which win.
/// Each is a variable with one value.
[[nodiscard]] Variables read_constants(std::string_view declared, const Location& where,
                                       const Constants& given);

/// Whether people would take `name` for a constant: MAX_TRIES, maxTries, limit.
[[nodiscard]] bool looks_like_constant(std::string_view name);

/// The length of the timer "after(5s)", "after 400 ms" or "after(TIMEOUT)", or -1 if `event` is none. A
/// constant is in milliseconds.
[[nodiscard]] Milliseconds timer_delay(std::string_view event, const Variables& constants);

}  // namespace misstep::import
