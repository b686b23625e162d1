#pragma once

#include <span>
#include <vector>

#include "misstep/formats/diagram/builder.hpp"

namespace misstep {

/// PlantUML's lines without comments, with continued lines joined, and with `!define`, `!ifdef` and
/// `!$name = value` carried out. Comments go to `builder`, which also fails on any other directive.
[[nodiscard]] std::vector<DiagramLine> preprocess_plantuml(std::span<const DiagramLine> lines,
                                                           DiagramBuilder& builder);

}  // namespace misstep
