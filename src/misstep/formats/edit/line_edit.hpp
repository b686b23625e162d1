#pragma once

#include <optional>
#include <span>
#include <string>

#include "misstep/model/edge_change.hpp"

namespace misstep {

/// `text`, the file of `model` in any format that gives a transition a line, with `changes` made on those
/// lines. An added edge starts as a copy of a neighbour's line.
///
/// It knows no syntax: it tries each place on the line where the old name stands, and keeps the first that
/// reads back as wanted. Nothing is returned if none does, or if there are more than 100 changes.
[[nodiscard]] std::optional<std::string> edit_lines(const std::string& text, const Model& model,
                                                    std::span<const EdgeChange> changes);

}  // namespace misstep
