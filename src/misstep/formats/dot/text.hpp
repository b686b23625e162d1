#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/dot/syntax.hpp"

namespace misstep {

/// The lines that Graphviz shows for a label as DOT has it, with entities decoded and without blank ones.
/// In HTML, a line ends at `<br/>` and `</tr>`, and the cells of a row stand apart by a space.
[[nodiscard]] std::vector<std::string> shown_lines(std::string_view label, bool html);

/// The same for the attribute `key` of a list.
[[nodiscard]] std::vector<std::string> shown_lines(const DotGraph& graph, Id list,
                                                   DotGraph::Key key = DotGraph::Key::kLabel);

/// Whether `line` only draws a rule, as "-----" does.
[[nodiscard]] bool is_rule(std::string_view line);

}  // namespace misstep
