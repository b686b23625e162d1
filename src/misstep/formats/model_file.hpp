#pragma once

#include <string>

#include "misstep/model/model.hpp"

namespace misstep {

/// Reads a model in any format, packed or not. The extension decides; DOT is the default. "-" is standard
/// input.
[[nodiscard]] Model read_model(const std::string& path);

/// Writes a model in the format of `path`'s extension, whole or not at all. "" is standard output.
void write_model(const Model& model, const std::string& path);

}  // namespace misstep
