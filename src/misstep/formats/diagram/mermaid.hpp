#pragma once

#include <span>

#include "misstep/formats/diagram/syntax.hpp"

namespace misstep {

/// Reads the lines of a Mermaid state diagram to the states, arrows and nesting that Mermaid draws.
///
/// It departs from Mermaid where that draws what nobody meant: a `;` that ends a statement is no state and
/// no part of a name, a comment may follow a label, and a state may be called by a keyword.
[[nodiscard]] Diagram parse_mermaid(std::span<const DiagramLine> lines, Model& model);

}  // namespace misstep
