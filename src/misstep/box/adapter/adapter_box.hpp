#pragma once

#include <memory>

#include "misstep/base/budget.hpp"
#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/box.hpp"

namespace misstep::adapter {

/// The system that `adapter` describes. Nothing is started before the first reset. Throws `InputError` if the
/// adapter lacks one of `inputs`. As with `line_box`, `diagnostics` ends the run and may throw `NoVerdict`.
[[nodiscard]] std::unique_ptr<Box> adapter_box(Adapter adapter, const Names& inputs, const Budget& budget);

}  // namespace misstep::adapter
