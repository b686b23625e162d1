#pragma once

#include "misstep/base/budget.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// `model` with its modules flattened, and its variables and stack expanded into states. Each state and edge
/// keeps the place of its original. Throws `InputError` if that is too large. It is `prepare` with nothing
/// added, and is defined beside that.
[[nodiscard]] PlainModel plain_model(Model model, const Budget& budget = Budget());

}  // namespace misstep
