#pragma once

#include "misstep/formats/diagram/syntax.hpp"
#include "misstep/formats/import/constants.hpp"

namespace misstep::import {

/// What a drawing means. Mermaid, PlantUML and DOT give labels no meaning, so they are read as UML has them:
/// `event [guard] / actions`. Guards and assignments over variables that the diagram itself sets are
/// followed. Any other guard is a condition that the tester must bring about, and stays in the input's name;
/// any other action is an output. `model` has the file, and the notes so far.
[[nodiscard]] Model model_of_diagram(Diagram diagram, Model model, const Constants& constants = {});

}  // namespace misstep::import
