#pragma once

#include "misstep/base/budget.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// `model` with its modules flattened, and its variables and stack expanded into states. Each state and edge
/// keeps the place of its original. Throws `InputError` if that is too large.
[[nodiscard]] Model plain_model(Model model, const Budget& budget = Budget());

/// `model`, which has no modules, with the name of its target as the output of each edge: what a probe of the
/// state answers. Vertices of one name give one output (see `import::vertex_name`). With `behind_own`, an
/// edge that has an output keeps it, before " @ " and the name.
[[nodiscard]] Model with_state_outputs(Model model, bool behind_own = false);

}  // namespace misstep
