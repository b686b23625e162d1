#pragma once

#include <span>
#include <string>

#include "misstep/model/edge_change.hpp"

namespace misstep {

/// Writes `model` after `changes`, whole or not at all. If `path` asks for the format of `model.file`, and
/// that text can be edited (`edit_dot`, `edit_chart`, `edit_lines`), the result is true. Otherwise the model
/// is written afresh, as by `write_model`, but never over its own file: that throws `InputError`.
bool write_mended(const Model& model, std::span<const EdgeChange> changes, const std::string& path);

}  // namespace misstep
