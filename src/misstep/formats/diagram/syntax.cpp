#include "misstep/formats/diagram/syntax.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/mermaid.hpp"
#include "misstep/formats/diagram/page.hpp"
#include "misstep/formats/diagram/plantuml.hpp"

namespace misstep {

Diagram parse_diagram(std::string_view text, Model& model, std::size_t line) {
  const DiagramSource source = pick_diagram(text, model.file, line);
  return source.language == DiagramSource::Language::kMermaid ? parse_mermaid(source.lines, model)
                                                              : parse_plantuml(source.lines, model);
}

Undrawn read_undrawn(const DiagramLine& setting, const std::string& file) {
  const std::string word = lower(trim(setting.text));
  if (setting.number == 0 || word == "open") return Undrawn::kOpen;
  if (word == "ignored") return Undrawn::kIgnored;
  if (word == "refused") return Undrawn::kRefused;
  throw InputError({file, setting.number},
                   fmt::format("undrawn is {}; write open, ignored or refused", excerpt(word)));
}

}  // namespace misstep
