#pragma once

#include <string>

#include "misstep/formats/dot/syntax.hpp"

namespace misstep {

/// Any attribute is valid DOT, so a mistyped guard would just be no guard. Throws `InputError` for an
/// attribute that is nearly one that bears on meaning, or that stands on the wrong kind of thing.
void check_attributes(const DotGraph& graph, const std::string& file);

}  // namespace misstep
