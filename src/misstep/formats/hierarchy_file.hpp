#pragma once

#include <cstddef>

#include "misstep/model/hierarchy.hpp"

namespace misstep {

inline constexpr std::size_t kMaxModuleDepth = 1000;

/// Reads the modules that `top` uses, each file once. Throws `InputError` for a module that includes itself,
/// showing the cycle, for one of another kind than the rest, and for a variable declared in two ways.
///
/// A state with both a chart and a module becomes two: the chart, then a free silent edge to the module.
[[nodiscard]] Hierarchy read_hierarchy(Model top);

/// `model` with its modules read and flattened, or as it is if it has none. See `flatten`.
[[nodiscard]] Model without_modules(Model model);

}  // namespace misstep
