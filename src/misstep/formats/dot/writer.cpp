#include "misstep/formats/dot/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/label.hpp"
#include "misstep/formats/dot/syntax.hpp"

namespace misstep {
namespace {

void add(std::string& list, std::string_view key, std::string_view value) {
  list += fmt::format("{}{}={}", list.empty() ? "" : ", ", key, value);
}

void add_text(std::string& list, std::string_view key, const Names& names, Id id) {
  if (id != kNone) add(list, key, dot_string(names[id]));
}

bool may_read_as_list(const Model& model, std::string_view input) {
  const std::size_t comma = input.find(',');
  return comma != std::string_view::npos && model.inputs.find(trim(input.substr(0, comma))) != kNone;
}

/// A busy arrow is drawn thick, and has its count beside it.
void add_count(std::string& list, std::uint64_t count, std::uint64_t most) {
  add(list, "count", std::to_string(count));
  add(list, "xlabel", std::to_string(count));
  add(list, "penwidth",
      fmt::format("{:.1f}", 0.5 + 3.5 * std::sqrt(static_cast<double>(count) / static_cast<double>(most))));
}

std::string state_attributes(const Model& model, State state) {
  const Model::Node& node = model.nodes[state];
  std::string list;
  if (model.kind == Model::Kind::kMoore) {
    const std::string label = model.states[state] + " / " + model.outputs[node.output];
    add(list, "label", dot_string(label));
    if (output_in_state_label(replace_all(label, "\\", "\\\\")) != model.outputs[node.output]) {
      add_text(list, "output", model.outputs, node.output);
    }
  }
  if (node.accepting) add(list, "shape", "doublecircle");
  if (lower(model.states[state]).starts_with("__start")) add(list, "state", "true");
  add_text(list, "module", model.texts, node.module);
  add_text(list, "msc", model.texts, node.chart);
  return list.empty() ? "" : " [" + list + "]";
}

}  // namespace

std::string dot_edge_attributes(const Model& model, const Model::Edge& edge) {
  const bool mealy = model.kind == Model::Kind::kMealy;
  std::string list;
  if (edge.input == kNone) {
    add(list, "label", "\"ε\"");
  } else {
    LabelPart part{model.inputs[edge.input]};
    if (mealy) part.output = model.outputs[edge.output];
    const std::string label = mealy ? part.input + " / " + *part.output : part.input;
    add(list, "label", dot_string(label));
    if (is_silent_label(part.input) || may_read_as_list(model, part.input) ||
        split_edge_label(replace_all(label, "\\", "\\\\"), false, mealy) != std::vector{part}) {
      add_text(list, "input", model.inputs, edge.input);
      if (mealy) add_text(list, "output", model.outputs, edge.output);
    }
  }
  add_text(list, "guard", model.texts, edge.guard);
  add_text(list, "do", model.texts, edge.update);
  add_text(list, "pop", model.stack_symbols, edge.pop);
  add_text(list, "push", model.stack_symbols, edge.push);
  if (edge.cost != 1) add(list, "cost", std::to_string(edge.cost));
  return list;
}

std::string write_dot(const Model& model, const ModelRemarks& remarks) {
  std::string text = "digraph model {\n";
  if (!remarks.heading.empty()) text += "  // " + remarks.heading + "\n";
  const bool slashes =
      std::any_of(model.inputs.all().begin(), model.inputs.all().end(),
                  [](const std::string& name) { return name.find('/') != std::string::npos; });
  // The lines below a state's name would be read as its actions.
  const auto has_lines = [](const std::string& name) { return name.find('\n') != std::string::npos; };
  const bool tall =
      model.kind == Model::Kind::kMoore && (std::ranges::any_of(model.states.all(), has_lines) ||
                                            std::ranges::any_of(model.outputs.all(), has_lines));
  if (model.kind == Model::Kind::kMealy ? model.edges.empty() : slashes || tall) {
    text += fmt::format("  kind={};\n", model.kind == Model::Kind::kMealy ? "mealy"
                                        : model.has_outputs()             ? "moore"
                                                                          : "acceptor");
  }
  if (!model.variables.empty()) text += fmt::format("  vars={};\n", dot_string(model.variables));
  if (model.undrawn != Undrawn::kOpen)
    text += model.undrawn == Undrawn::kIgnored ? "  undrawn=ignored;\n" : "  undrawn=refused;\n";
  if (model.end_empty) text += "  end=\"empty\";\n";
  std::string marker = "__start";
  while (model.states.find(marker) != kNone) marker += '0';
  text += fmt::format("  {} [label=\"\", shape=none];\n", marker);
  for (State state = 0; state < model.states.size(); ++state) {
    text += fmt::format("  {}{};\n", dot_name(model.states[state]), state_attributes(model, state));
  }
  text += fmt::format("  {} -> {};\n", marker, dot_name(model.states[model.initial]));
  const std::uint64_t most = remarks.counts.empty() ? 0 : std::ranges::max(remarks.counts);
  for (std::size_t index = 0; index < model.edges.size(); ++index) {
    const Model::Edge& edge = model.edges[index];
    std::string attributes = dot_edge_attributes(model, edge);
    if (most > 0) add_count(attributes, remarks.counts[index], most);
    text += fmt::format("  {} -> {} [{}];\n", dot_name(model.states[edge.from]),
                        dot_name(model.states[edge.to]), attributes);
  }
  return text + "}\n";
}

}  // namespace misstep
