#pragma once

#include "misstep/model/model.hpp"

namespace misstep {

/// Names for the states of `machine`, all of which can be reached. They depend only on what it does, and not
/// on how its states and outputs are numbered.
///
/// A state that matches one of `earlier`, a deterministic model or null, gets that one's name. Two match if
/// one word leads to both and they behave more alike than other such pairs do. Any other state is called
/// after its shortest way in, as in "login.pin_x3", with only letters, digits, `_` and `.`.
[[nodiscard]] Names name_states(const Mealy& machine, const Names& inputs, const Names& outputs,
                                const Model* earlier = nullptr);

}  // namespace misstep
