#pragma once

#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// What to stress in a drawing.
struct Marks {
  std::vector<std::string> edge_colours;  ///< by edge, as Graphviz names them; "" or none is plain
  std::vector<State> focus;  ///< a large model is drawn around these; by default the initial state
};

/// A picture of `model` as DOT. Parallel edges of one colour are merged. Of a large model, the `max_states`
/// nearest to the focus are drawn, and the caption says so. For SVG, state N has the id `sN`, and an arrow
/// has the class `eN` for each marked edge N that it stands for.
[[nodiscard]] std::string drawing_of(const Model& model, const Marks& marks = {}, Id max_states = 150);

/// `dot` laid out by Graphviz, in a format such as "svg" or "png". If `dot` takes too long, `sfdp` draws it.
[[nodiscard]] std::string render(const std::string& dot, const std::string& format,
                                 const Budget& budget = Budget());

/// Writes a drawing in the format of `path`'s extension: .svg, .png, .pdf, or .dot as it is. "" is standard
/// output, as SVG.
void write_drawing(const std::string& dot, const std::string& path, const Budget& budget = Budget());

/// `text` as a label that Graphviz shows letter for letter, with its quotes. A line end breaks the line.
[[nodiscard]] std::string drawn_label(const std::string& text);

}  // namespace misstep
