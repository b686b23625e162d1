#pragma once

#include <optional>

#include "misstep/formats/diagram/syntax.hpp"
#include "misstep/formats/dot/drawing.hpp"

namespace misstep {

/// The statechart that a graph draws, or nothing if it draws a flat machine. It is a chart if a cluster is a
/// parent state, a state has entry or exit actions, a node is a choice, a fork or history, or it says
/// `kind=chart`. A cluster is a parent if it has a start, actions or arrows of its own; others are layout.
[[nodiscard]] std::optional<Diagram> dot_chart(const DotGraph& graph, const DotDrawing& drawing,
                                               Model& model);

}  // namespace misstep
