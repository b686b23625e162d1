#pragma once

#include "misstep/model/model.hpp"

namespace misstep {

/// The names that the author of `drawn` gave to states.
[[nodiscard]] Names given_names(const Model& drawn);

/// `model` with only letters, digits, `_` and `.` in the names of states, but for those that were `given`.
/// So other tools can read the file: "shared [readers=1]" becomes "shared.readers_1".
[[nodiscard]] Model with_simple_names(Model model, const Names& given);

}  // namespace misstep
