#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "misstep/formats/model_file.hpp"
#include "support/program.hpp"

namespace misstep {

/// Each edge as `from: input [guard] / output {update} -> to`, without the parts that it lacks.
inline std::vector<std::string> edges_of(const Model& model) {
  std::vector<std::string> edges;
  for (const Model::Edge& edge : model.edges) {
    std::string text =
        model.states[edge.from] + ": " + (edge.input == kNone ? "ε" : model.inputs[edge.input]);
    if (edge.guard != kNone) text += " [" + model.texts[edge.guard] + "]";
    if (edge.output != kNone) text += " / " + model.outputs[edge.output];
    if (edge.update != kNone) text += " {" + model.texts[edge.update] + "}";
    edges.push_back(text + " -> " + model.states[edge.to]);
  }
  return edges;
}

inline std::vector<std::string> accepting_of(const Model& model) {
  std::vector<std::string> names;
  for (State state = 0; state < model.states.size(); ++state) {
    if (model.nodes[state].accepting) names.push_back(model.states[state]);
  }
  return names;
}

inline std::string refusal(std::string_view text, const std::string& file) {
  return error_of([&] { std::ignore = parse_model(text, file); });
}

inline std::string repeated(std::string_view pattern, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

}  // namespace misstep
