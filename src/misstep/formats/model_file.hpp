#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

/// Reads a model in any format, packed or not. "-" is standard input, and a folder holds GraphWalker's
/// models.
/// `constants` give a chart's named constants their values, each as NAME=VALUE.
[[nodiscard]] Model read_model(const std::string& path, const std::vector<std::string>& constants = {});

/// The model in `text`. The extension of `file` decides the format, or else the look of the text.
[[nodiscard]] Model parse_model(std::string_view text, const std::string& file,
                                const std::vector<std::string>& constants = {});

/// Writes a model in the format of `path`'s extension, whole or not at all. "" is standard output.
void write_model(const Model& model, const std::string& path);

/// Whether `write_model` writes DOT to `path`.
[[nodiscard]] bool is_written_as_dot(const std::string& path);
/// Throws the `UsageError` that `write_model` would for that extension.
void check_model_output(const std::string& path);
/// Throws `UsageError` if a DOT file could not be read back under that name.
void check_dot_output(const std::string& path);

}  // namespace misstep
