#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/import/chart.hpp"

namespace misstep::import {

enum class Dialect { kMermaid, kPlantUml };

/// A line without its comment and the white space around it.
struct DiagramLine {
  std::string text;
  std::size_t number = 0;
};

/// What a state diagram says, without what only changes its look.
struct DiagramText {
  std::vector<DiagramLine> statements;
  DiagramLine variables;  ///< from a comment that starts with "vars:"
};

/// Takes the one state diagram in `text`, which may be a Markdown page.
[[nodiscard]] DiagramText diagram_text(std::string_view text, Dialect dialect, const std::string& file);

/// The states and arrows of a diagram. Its labels are not yet understood: each is its arrow's `event`.
struct Diagram {
  struct Description {
    Id node = kNone;
    DiagramLine line;
  };

  Chart chart;
  std::vector<Description> descriptions;
};

/// Notes in `model` where an initial state had to be assumed.
[[nodiscard]] Diagram parse_diagram(const std::vector<DiagramLine>& statements, Dialect dialect,
                                    Model& model);

/// A state with an id of this prefix and a number goes by its caption, so that any name can be written.
inline constexpr std::string_view kCaptionedPrefix = "_s";

/// White space in a diagram, as in one copied from a web page.
inline constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

/// Replaces Mermaid's entity codes, such as `#59;` and `#quot;`.
[[nodiscard]] std::string decode_entities(std::string_view text);
/// The length of the entity code that `text` starts with, or 0.
[[nodiscard]] std::size_t entity_length(std::string_view text);

}  // namespace misstep::import
