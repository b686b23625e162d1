#pragma once

#include <string>
#include <vector>

#include "misstep/spec/specification.hpp"

namespace misstep {

/// Reads a regular expression (.re), a formula (.ltl), a net (.pnml) or else a model. The extension decides.
[[nodiscard]] Specification read_specification(const std::string& path,
                                               const std::vector<std::string>& constants = {});

}  // namespace misstep
