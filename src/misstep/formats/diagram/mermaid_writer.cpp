#include "misstep/formats/diagram/mermaid_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/diagram/syntax.hpp"

namespace misstep {
namespace {

/// What Mermaid or Markdown would read as syntax anywhere, and what we would in a name.
constexpr std::string_view kSpecialInCode = ":;#%\"\\{}`";
constexpr std::string_view kSpecialInNames = ":;#%\"\\{}`/[]<>*&|^";

std::string encoded(std::string_view text, std::string_view special) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool lost_space = c == ' ' && (i == 0 || i + 1 == text.size() || text[i - 1] == ' ' ||
                                         text.substr(0, i).ends_with("direction"));
    const bool plain =
        static_cast<unsigned char>(c) >= ' ' && !lost_space && special.find(c) == std::string_view::npos;
    result += plain ? std::string(1, c) : fmt::format("#{};", int{c});
  }
  return replace_all(result, kNoBreakSpace, "#nbsp;");
}

bool is_plain_id(const std::string& name) {
  static constexpr std::array kMermaidWords{
      "accdescr", "acctitle", "as",   "class", "classdef", "click", "default",      "direction", "end",
      "hide",     "href",     "note", "root",  "scale",    "state", "statediagram", "style"};
  return !name.empty() && std::all_of(name.begin(), name.end(), is_word) &&
         !name.starts_with(kCaptionedPrefix) && name.find(kNoBreakSpace) == std::string::npos &&
         std::find(kMermaidWords.begin(), kMermaidWords.end(), lower(name)) == kMermaidWords.end();
}

std::string name_in_label(const std::string& name, bool has_variables) {
  // Brackets must pair, and beside assignments a name must not look like one.
  const bool paired = std::count(name.begin(), name.end(), '(') == 1 && name.find('(') < name.find(')') &&
                      name.find(')') != std::string::npos;
  const bool only_commas = name.find_first_not_of(", ") == std::string::npos;
  return encoded(name, fmt::format("{}{}{}", kSpecialInNames, paired ? "" : "(",
                                   has_variables || only_commas ? ",=+-" : ""));
}

/// On one line, without comments, and with commas between statements.
std::string code(const std::string& text) {
  std::string line;
  std::size_t end = 0;
  for (Scanner scanner(text, {}, {.line = "//", .open = "/*", .close = "*/"}); !scanner.done();
       end = scanner.offset()) {
    if (scanner.offset() > end && !line.empty()) line += ' ';
    line += scanner.take(1);
  }
  if (line.ends_with(';')) line.pop_back();
  return replace_all(line, ";", ",");
}

std::string label(const Model& model, const Model::Edge& edge, bool has_variables) {
  std::string text = edge.input == kNone ? "ε" : name_in_label(model.inputs[edge.input], has_variables);
  if (edge.guard != kNone) text += " [" + encoded(code(model.texts[edge.guard]), kSpecialInCode) + "]";
  std::vector<std::string> actions;
  if (model.has_outputs()) actions.push_back(name_in_label(model.outputs[edge.output], has_variables));
  if (edge.update != kNone) actions.push_back(encoded(code(model.texts[edge.update]), kSpecialInCode));
  return actions.empty() ? text : text + " / " + join(actions, ", ");
}

[[noreturn]] void refuse(const Location& where, std::string_view construct) {
  throw InputError(where, fmt::format("Mermaid cannot say {}; write DOT instead", construct));
}

}  // namespace

std::string write_mermaid(const Model& model, const ModelRemarks& remarks) {
  std::string text = "stateDiagram-v2\n";
  if (!remarks.heading.empty()) text += "    %% " + remarks.heading + "\n";
  if (!model.variables.empty()) text += "    %% vars: " + code(model.variables) + "\n";
  if (model.undrawn != Undrawn::kOpen)
    text += fmt::format("    %% undrawn: {}\n", model.undrawn == Undrawn::kIgnored ? "ignored" : "refused");
  std::vector<bool> on_an_arrow(model.states.size());
  for (const Model::Edge& edge : model.edges) on_an_arrow[edge.from] = on_an_arrow[edge.to] = true;

  std::vector<std::string> ids;
  for (State state = 0; state < model.states.size(); ++state) {
    const std::string& name = model.states[state];
    if (model.nodes[state].module != kNone) refuse(model.where(state), "a module");
    if (model.nodes[state].chart != kNone) refuse(model.where(state), "a scenario");
    ids.push_back(is_plain_id(name) ? name : fmt::format("{}{}", kCaptionedPrefix, state));
    if (!is_plain_id(name)) {
      text += fmt::format("    state \"{}\" as {}\n", encoded(name, kSpecialInNames), ids.back());
    } else if (!on_an_arrow[state]) {
      text += "    " + name + "\n";
    }
  }
  text += fmt::format("    [*] --> {}\n", ids[model.initial]);
  const bool has_variables = model.has_variables();
  for (std::size_t index = 0; index < model.edges.size(); ++index) {
    const Model::Edge& edge = model.edges[index];
    if (!remarks.counts.empty()) text += "    %% " + counted(remarks.counts[index], "time") + "\n";
    if (edge.push != kNone || edge.pop != kNone) refuse(model.where(edge), "a stack");
    if (edge.cost != 1) refuse(model.where(edge), "the price of a step");
    text +=
        fmt::format("    {} --> {}: {}\n", ids[edge.from], ids[edge.to], label(model, edge, has_variables));
  }
  for (State state = 0; state < model.states.size(); ++state) {
    if (model.nodes[state].accepting) text += fmt::format("    {} --> [*]\n", ids[state]);
  }
  return text;
}

}  // namespace misstep
