#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/model/model.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {

struct DiagramLine {
  std::string text;
  std::size_t number = 0;
};

/// The states and arrows of a drawing. Its labels are not yet understood: each is its arrow's `event`. In
/// labels and descriptions, a line ends at the two characters `\n`, and `decode_entities` gives the text.
struct Diagram {
  struct Description {
    Id node = kNone;
    DiagramLine line;
  };

  Statechart chart;
  std::vector<Description> descriptions;
  DiagramLine variables;  ///< from comments that start with "vars:"
  DiagramLine undrawn;    ///< "undrawn:"
  DiagramLine constants;  ///< "const:"
};

/// Reads the state diagram of Mermaid or PlantUML in `text`, which is the file `model.file` and may be a
/// page. Of several, `line` picks the one that holds it. What had to be assumed goes to `model.notes`.
[[nodiscard]] Diagram parse_diagram(std::string_view text, Model& model, std::size_t line = 0);

/// The value of `undrawn`, which is `kOpen` if the setting is absent. Throws `InputError` for any other word.
[[nodiscard]] Undrawn read_undrawn(const DiagramLine& setting, const std::string& file);

/// A state with an id of this prefix and a number goes by its caption, so that any name can be written.
inline constexpr std::string_view kCaptionedPrefix = "_s";

}  // namespace misstep
