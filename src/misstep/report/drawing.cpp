#include "misstep/report/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/syntax.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostLines = 6;     // on one arrow
constexpr std::size_t kLongestLine = 70;  // bytes
constexpr std::size_t kMostArrowsForDot = 250;
constexpr double kSecondsForDot = 5;

std::string shortened(const std::string& text) {
  std::string line = printable(text);
  if (line.size() <= kLongestLine) return line;
  std::size_t end = kLongestLine;
  while ((line[end] & 0xc0) == 0x80) --end;
  return line.substr(0, end) + "…";
}

std::string edge_text(const Model& model, const Model::Edge& edge) {
  std::string text = edge.input == kNone ? "ε" : model.inputs[edge.input];
  if (edge.guard != kNone) text += " [" + model.texts[edge.guard] + "]";
  if (model.kind == Model::Kind::kMealy) text += " / " + model.outputs[edge.output];
  if (edge.update != kNone) text += " {" + model.texts[edge.update] + "}";
  if (edge.pop != kNone) text += " pop " + model.stack_symbols[edge.pop];
  if (edge.push != kNone) text += " push " + model.stack_symbols[edge.push];
  if (edge.cost != 1) text += fmt::format(" (cost {})", edge.cost);
  return shortened(text);
}

// The states nearest to the focus along edges, and then any others.
std::vector<bool> chosen_states(const Model& model, const Marks& marks, Id max_states) {
  std::vector<bool> chosen(model.states.size());
  std::vector<State> queue;
  const auto choose = [&](State state) {
    if (chosen[state] || queue.size() >= max_states) return;
    chosen[state] = true;
    queue.push_back(state);
  };
  for (const State state : marks.focus) choose(state);
  choose(model.initial);
  const Outgoing outgoing(model);
  for (std::size_t next = 0; next < queue.size();
       ++next) {  // NOLINT(modernize-loop-convert): the queue grows
    for (const Id edge : outgoing.of(queue[next])) choose(model.edges[edge].to);
  }
  for (State state = 0; state < model.states.size(); ++state) choose(state);
  return chosen;
}

std::string state_line(const Model& model, State state) {
  const Model::Node& node = model.nodes[state];
  std::string label = shortened(model.states[state]);
  if (model.kind == Model::Kind::kMoore) label += " / " + shortened(model.outputs[node.output]);
  for (const Id file : {node.module, node.chart}) {
    if (file != kNone) label += '\n' + shortened(model.texts[file]);
  }
  return fmt::format("  s{0} [id=s{0}, label={1}{2}];\n", state, drawn_label(label),
                     node.accepting ? ", peripheries=2" : "");
}

std::string arrow_attributes(const Model& model, const std::vector<Id>& edges, const std::string& colour) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < std::min(edges.size(), kMostLines); ++at)
    lines.push_back(edge_text(model, model.edges[edges[at]]));
  if (edges.size() > kMostLines) lines.back() = fmt::format("and {} more", edges.size() - kMostLines + 1);
  std::string attributes = "label=" + drawn_label(join(lines, "\n"));
  if (colour.empty()) return attributes;
  std::vector<std::string> classes;
  classes.reserve(edges.size());
  for (const Id edge : edges) classes.push_back(fmt::format("e{}", edge));
  return attributes + fmt::format(", color={0}, fontcolor={0}, penwidth=2, class={1}", dot_string(colour),
                                  dot_string(join(classes, " ")));
}

}  // namespace

std::string drawn_label(const std::string& text) { return dot_string(replace_all(text, "&", "&amp;")); }

std::string drawing_of(const Model& model, const Marks& marks, Id max_states) {
  const std::vector<bool> chosen = chosen_states(model, marks, max_states);
  std::string caption = model.variables.empty() ? "" : shortened(model.variables) + '\n';
  if (model.states.size() > max_states)
    caption += fmt::format("{} of {}", grouped(max_states), counted(model.states.size(), "state"));
  std::string text = fmt::format(
      "digraph model {{\n  graph [rankdir=LR, fontname=Helvetica, overlap=scale, label={}];\n"
      "  node [shape=box, style=rounded, fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=11];\n",
      drawn_label(caption));
  if (chosen[model.initial]) text += fmt::format("  start [shape=point];\n  start -> s{};\n", model.initial);
  for (State state = 0; state < model.states.size(); ++state) {
    if (chosen[state]) text += state_line(model, state);
  }
  std::map<std::tuple<State, State, std::string>, std::vector<Id>> arrows;
  for (Id index = 0; index < model.edges.size(); ++index) {
    const Model::Edge& edge = model.edges[index];
    if (!chosen[edge.from] || !chosen[edge.to]) continue;
    arrows[{edge.from, edge.to, index < marks.edge_colours.size() ? marks.edge_colours[index] : ""}]
        .push_back(index);
  }
  for (const auto& [arrow, edges] : arrows) {
    const auto& [from, to, colour] = arrow;
    text += fmt::format("  s{} -> s{} [{}];\n", from, to, arrow_attributes(model, edges, colour));
  }
  return text + (arrows.size() > kMostArrowsForDot ? "  layout=sfdp;\n}\n" : "}\n");
}

std::string render(const std::string& dot, const std::string& format, const Budget& budget) {
  constexpr std::size_t kLargest = std::size_t{1} << 30;
  Finished run =
      run_program({{"dot", "-T" + format}}, dot, {.seconds = kSecondsForDot, .bytes = kLargest}, budget);
  if (!run.exit) run = run_program({{"sfdp", "-T" + format}}, dot, {.bytes = kLargest}, budget);
  budget.check();
  if (!run.ok()) throw NoVerdict("Graphviz could not draw it: " + printable(trim(run.err)));
  return std::move(run.out);
}

void write_drawing(const std::string& dot, const std::string& path, const Budget& budget) {
  const std::string extension = path.empty() || path == "-" ? ".svg" : extension_of(path);
  if (extension == ".dot" || extension == ".gv") return write_file(path, dot);
  if (extension != ".svg" && extension != ".png" && extension != ".pdf") {
    throw UsageError(
        fmt::format("cannot draw into {}; end its name in .svg, .png, .pdf or .dot", excerpt(path)));
  }
  write_file(path, render(dot, extension.substr(1), budget));
}

}  // namespace misstep
