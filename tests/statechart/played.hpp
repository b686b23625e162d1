#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/machine/player.hpp"

namespace misstep {

inline Model mermaid_chart(const std::string& lines) {
  return parse_model("stateDiagram-v2\n" + lines, "a.mmd");
}
inline Model plantuml_chart(const std::string& lines) {
  return parse_model("@startuml\n" + lines + "\n@enduml", "a.puml");
}
inline Model scxml_chart(const std::string& body) {
  return parse_model("<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>\n" + body + "</scxml>",
                     "a.scxml");
}

/// The answers to `events`, both joined by "|". An input that is left open gets "?".
inline std::string answers(Model model, std::string_view events, bool observe_states = false) {
  ModelPlayer player(std::move(model), {.observe_states = observe_states});
  std::string text;
  for (const std::string_view event : split(events, '|'))
    text.append(text.empty() ? "" : "|").append(player.step(event).value_or("?"));
  return text;
}

inline std::string states_after(Model model, std::string_view events) {
  return answers(std::move(model), events, true);
}

}  // namespace misstep
