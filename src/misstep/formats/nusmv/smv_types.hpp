#pragma once

#include "misstep/formats/nusmv/smv.hpp"

namespace misstep::smv {

/// The reader's second step, as a name may be used before its declaration: finds the dialect, gives each name
/// and constant its type, and ends each `case` in a true guard. `order` is that of `dependencies`.
void resolve_types(Module& module, std::span<const std::size_t> order);

}  // namespace misstep::smv
