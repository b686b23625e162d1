#pragma once

#include <string>
#include <vector>

#include "misstep/spec/specification.hpp"

namespace misstep {

/// Reads a regular expression (.re), a formula (.ltl), a net (.pnml, .bpmn) or else a model. The extension
/// decides, and for .xml the first element.
[[nodiscard]] Specification read_specification(const std::string& path,
                                               const std::vector<std::string>& constants = {});

}  // namespace misstep
