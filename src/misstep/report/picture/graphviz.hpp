#pragma once

#include <string>

#include "misstep/base/budget.hpp"

namespace misstep {

/// `dot` laid out by Graphviz, in a format such as "svg" or "png". Its layered layout makes room for every
/// label. If that takes too long, it is run again with less care for crossings and curves.
[[nodiscard]] std::string render(const std::string& dot, const std::string& format,
                                 const Budget& budget = Budget());

/// Writes a drawing in the format of `path`'s extension: .svg, .png, .pdf, or .dot as it is. "" is standard
/// output, as SVG.
void write_drawing(const std::string& dot, const std::string& path, const Budget& budget = Budget());

/// `text` as a label that Graphviz shows letter for letter, with its quotes. A line end breaks the line.
[[nodiscard]] std::string drawn_label(const std::string& text);

}  // namespace misstep
