#pragma once

#include <string>
#include <string_view>

#include "misstep/formats/import/diagram_syntax.hpp"

namespace misstep::import {

/// Reads a state diagram of Mermaid or PlantUML. Neither gives labels a meaning, so they are read as UML has
/// them: `event [guard] / actions`. Guards and assignments over variables that the diagram itself sets are
/// followed. Any other guard is a condition that the tester must bring about, and stays in the input's name;
/// any other action is an output.
[[nodiscard]] Model read_diagram(std::string_view text, Dialect dialect, const std::string& file);

}  // namespace misstep::import
