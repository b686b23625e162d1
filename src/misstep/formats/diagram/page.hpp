#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/diagram/syntax.hpp"

namespace misstep {

/// A diagram as it stands in a file, which may be a page of Markdown, AsciiDoc or HTML.
struct DiagramSource {
  enum class Language : std::uint8_t { kMermaid, kPlantUml };

  Language language = Language::kMermaid;
  std::size_t first = 0;  ///< its lines, with the fences around it
  std::size_t last = 0;
  std::size_t header = 0;          ///< the line of `stateDiagram` or `@startuml`
  std::vector<DiagramLine> lines;  ///< none is blank, and only one that continues another is indented
};

/// The state diagrams in `text`. A file that is named as PlantUML's needs no `@startuml`.
[[nodiscard]] std::vector<DiagramSource> find_diagrams(std::string_view text, const std::string& file);

/// The one that holds `line`, or for 0 the only one. Otherwise an `InputError` lists them.
[[nodiscard]] DiagramSource pick_diagram(std::string_view text, const std::string& file, std::size_t line);

/// Takes the first line off `text`, and its LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

}  // namespace misstep
