#pragma once

#include <span>

#include "misstep/formats/diagram/syntax.hpp"

namespace misstep {

/// Reads the lines of a PlantUML state diagram to the states, arrows and nesting that PlantUML draws. Where
/// its versions differ, this follows the newer: `A.B` is B inside A, and a state lies where it is declared.
[[nodiscard]] Diagram parse_plantuml(std::span<const DiagramLine> lines, Model& model);

}  // namespace misstep
