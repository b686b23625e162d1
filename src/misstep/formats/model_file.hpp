#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/model_remarks.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// Reads a model in any format, packed or not. "-" is standard input, a folder holds GraphWalker's models,
/// and `FILE:LINE` is the diagram that holds that line of a page. `constants` give a chart's named constants
/// their values, each as NAME=VALUE.
[[nodiscard]] Model read_model(const std::string& name, const std::vector<std::string>& constants = {});

/// The file that `read_model` opens for `name`: without the line, unless a file has that very name.
[[nodiscard]] std::string model_path(const std::string& name);

/// The text of the file `path`, as `read_model` gives it to `parse_model`.
[[nodiscard]] std::string model_text(const std::string& path);

/// The model in `text`. The extension of `file` decides the format, or else the look of the text.
[[nodiscard]] Model parse_model(std::string_view text, const std::string& file,
                                const std::vector<std::string>& constants = {}, std::size_t line = 0);

/// Whether `parse_model` takes `text` for Mermaid or PlantUML.
[[nodiscard]] bool is_diagram(std::string_view text, const std::string& file);

/// Writes a model in the format of `path`'s extension, whole or not at all. "" is standard output.
void write_model(const Model& model, const std::string& path, const ModelRemarks& remarks = {});

/// Whether `write_model` writes DOT to `path`.
[[nodiscard]] bool is_written_as_dot(const std::string& path);
/// Throws the `UsageError` that `write_model` would for that extension.
void check_model_output(const std::string& path);
/// Throws `UsageError` if a DOT file could not be read back under that name.
void check_dot_output(const std::string& path);

}  // namespace misstep
