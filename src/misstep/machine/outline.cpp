#include "misstep/machine/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using ActionKind = Statechart::Action::Kind;

std::string actions_text(const Statechart::Actions& actions);

std::string action_text(const Statechart::Action& action) {
  switch (action.kind) {
    case ActionKind::kAssign:
      return action.name + " = " + action.text;
    case ActionKind::kRaise:
      return "raise " + action.text;
    case ActionKind::kSend:
      return "send " + action.text + (action.delay == 0 ? "" : ' ' + timer_name(action.delay));
    case ActionKind::kCancel:
      return "cancel " + action.text;
    case ActionKind::kIf:
      return fmt::format("if {} ({}){}", action.text, actions_text(action.body),
                         action.otherwise.empty() ? "" : " else (" + actions_text(action.otherwise) + ")");
    case ActionKind::kWhile:
      return fmt::format("while {} ({})", action.text, actions_text(action.body));
    case ActionKind::kBlock:
      return actions_text(action.body);
    default:
      return std::string(trim(action.text));
  }
}

std::string actions_text(const Statechart::Actions& actions) {
  std::vector<std::string> parts;
  for (const Statechart::Action& action : actions) parts.push_back(action_text(action));
  return join(parts, "; ");
}

/// Sorts `actions` into outputs that are always given, and the rest.
void sort_actions(const Statechart::Actions& actions, Statechart::Actions& outputs,
                  Statechart::Actions& others) {
  for (const Statechart::Action& action : actions) {
    if (action.kind == ActionKind::kBlock) {
      sort_actions(action.body, outputs, others);
    } else {
      (action.kind == ActionKind::kOutput ? outputs : others).push_back(action);
    }
  }
}

std::string guard_text(const Outline& outline, const Statechart::Arrow& arrow) {
  std::vector<std::string> parts;
  // The readers make the plain arrow from a start or a history node its `else`.
  const Outline::Node& source = outline.nodes[arrow.from];
  if (arrow.otherwise && (source.is_state() || source.kind == Outline::Kind::kChoice))
    parts.emplace_back("else");
  if (!arrow.guard.empty()) parts.push_back(arrow.guard);
  for (const Id node : arrow.in) parts.push_back("in " + outline.nodes[node].name);
  for (const Id node : arrow.not_in) parts.push_back("not in " + outline.nodes[node].name);
  return join(parts, " && ");
}

void add_chart_arrow(Outline& outline, const Statechart& chart, const Statechart::Arrow& arrow) {
  Statechart::Actions outputs;
  Statechart::Actions others;
  sort_actions(arrow.actions, outputs, others);
  std::string event = arrow.unlabelled ? "" : arrow.event;
  if (!arrow.condition.empty()) event += ' ' + arrow.condition;
  outline.arrows.push_back({.from = arrow.from,
                            .to = arrow.to,
                            .event = outline.texts.add(trim(event)),
                            .guard = outline.texts.add(guard_text(outline, arrow)),
                            .output = outline.texts.add(actions_text(outputs)),
                            .effect = outline.texts.add(actions_text(others)),
                            .file = outline.texts.add(chart.file),
                            .line = static_cast<std::uint32_t>(arrow.line)});
}

std::string name_within(const Outline& outline, const std::string& name, Id parent) {
  return parent == kNone ? name : name + " in " + outline.nodes[parent].name;
}

void add_start(Outline& outline, Id first, const Location& where) {
  const Id parent = outline.nodes[first].parent;
  outline.arrows.push_back({.from = static_cast<Id>(outline.nodes.size()),
                            .to = {first},
                            .file = outline.texts.add(where.file),
                            .line = static_cast<std::uint32_t>(where.line)});
  outline.nodes.push_back(
      {.name = name_within(outline, "[*]", parent), .parent = parent, .kind = Outline::Kind::kInitial});
}

void add_chart_nodes(Outline& outline, const Statechart& chart) {
  const std::vector<std::string> names = node_names(chart);
  for (Id number = 0; number < chart.nodes.size(); ++number) {
    const Statechart::Node& node = chart.nodes[number];
    const bool root = number == Statechart::kRoot;
    outline.nodes.push_back({.name = root ? "" : names[number],
                             .title = root ? "" : node.name,
                             .parent = node.parent == Statechart::kRoot ? kNone : node.parent,
                             .kind = node.kind,
                             .accepting = node.ends || node.kind == Outline::Kind::kFinal});
  }
  constexpr std::array kUnnamed{"region", "parallel", "final", "[H]", "[H*]",
                                "[*]",    "choice",   "fork",  "join"};
  std::map<std::string, int> uses;
  for (Outline::Node& node : std::span(outline.nodes).subspan(1)) {
    if (node.parent != kNone) outline.nodes[node.parent].nests = true;
    if (node.name.empty() || node.name.starts_with('[') || node.kind == Outline::Kind::kInitial)
      node.name = name_within(outline, kUnnamed[static_cast<std::size_t>(node.kind)], node.parent);
    if (const int count = ++uses[node.name]; count > 1) node.name += fmt::format(" ({})", count);
  }
}

void add_chart(Outline& outline, const Statechart& chart) {
  add_chart_nodes(outline, chart);
  for (const Statechart::Arrow& arrow : chart.arrows) add_chart_arrow(outline, chart, arrow);
  outline.own_arrows = outline.arrows.size();
  Word first(chart.nodes.size(), kNone);  // by node: the child that is entered first
  for (Id number = chart.nodes.size(); number-- > 1;) {
    const Statechart::Node& node = chart.nodes[number];
    const Id chosen = chart.nodes[node.parent].initial;
    if (chosen != kNone || !node.is_pseudo()) first[node.parent] = chosen != kNone ? chosen : number;
  }
  for (Id number = 0; number < chart.nodes.size(); ++number) {
    const Statechart::Node& node = chart.nodes[number];
    if (first[number] != kNone && node.kind != Outline::Kind::kParallel &&
        chart.nodes[first[number]].kind != Outline::Kind::kInitial)
      add_start(outline, first[number], chart.where(chart.nodes[first[number]].line));
    for (const auto& [event, actions] : {std::pair("entry", &node.entry), std::pair("exit", &node.exit)}) {
      if (actions->empty()) continue;
      add_chart_arrow(outline, chart,
                      {.from = number, .line = node.line, .event = event, .actions = *actions});
    }
  }
  const auto entrance = std::ranges::find_if(outline.arrows, [&](const Outline::Arrow& arrow) {
    return outline.nodes[arrow.from].kind == Outline::Kind::kInitial &&
           outline.nodes[arrow.from].parent == kNone;
  });
  outline.start = entrance != outline.arrows.end() ? entrance->target() : outline.nodes.size() > 1 ? 1 : 0;
}

std::string effect_text(const Model& model, const Model::Edge& edge) {
  std::vector<std::string> parts;
  if (edge.update != kNone) parts.push_back(model.texts[edge.update]);
  if (edge.pop != kNone) parts.push_back("pop " + model.stack_symbols[edge.pop]);
  if (edge.push != kNone) parts.push_back("push " + model.stack_symbols[edge.push]);
  if (edge.cost != 1) parts.push_back(fmt::format("cost {}", edge.cost));
  return join(parts, "; ");
}

void add_flat_model(Outline& outline, const Model& model) {
  outline.outputs_in_nodes = model.kind == Model::Kind::kMoore;
  for (State state = 0; state < model.states.size(); ++state) {
    const Model::Node& node = model.nodes[state];
    std::string title = model.states[state].empty() ? "\"\"" : model.states[state];
    if (outline.outputs_in_nodes) title += " / " + model.outputs[node.output];
    for (const Id file : {node.module, node.chart}) {
      if (file != kNone) title += " (" + model.texts[file] + ")";
    }
    outline.nodes.push_back({.name = model.states[state], .title = title, .accepting = node.accepting});
  }
  for (const Model::Edge& edge : model.edges) {
    outline.arrows.push_back(
        {.from = edge.from,
         .to = {edge.to},
         .event = outline.texts.add(edge.input == kNone ? "ε" : model.inputs[edge.input]),
         .guard = edge.guard == kNone ? 0 : outline.texts.add(model.texts[edge.guard]),
         .output = model.has_outputs() ? outline.texts.add(model.outputs[edge.output]) : 0,
         .effect = outline.texts.add(effect_text(model, edge)),
         .file = outline.texts.add(model.where(edge).file),
         .line = edge.line});
  }
  outline.own_arrows = outline.arrows.size();
  outline.start = model.initial;
  add_start(outline, model.initial, model.where(model.initial));
}

}  // namespace

std::string Outline::trigger(const Arrow& arrow) const {
  if (arrow.guard == 0) return texts[arrow.event];
  return fmt::format("{}{}[{}]", texts[arrow.event], arrow.event == 0 ? "" : " ", texts[arrow.guard]);
}

std::string Outline::label(const Arrow& arrow) const {
  std::string text = trigger(arrow);
  if (arrow.output != 0) text += " / " + texts[arrow.output];
  if (arrow.effect != 0) text += " {" + texts[arrow.effect] + "}";
  return std::string(trim(text));
}

std::string Outline::targets(const Arrow& arrow) const {
  std::vector<std::string> names;
  for (const Id node : arrow.to) names.push_back(nodes[node].name);
  return join(names, ", ");
}

std::string Outline::spell(Id number) const {
  const Arrow& arrow = arrows[number];
  const std::string& source = nodes[arrow.from].name;
  const std::string text = label(arrow);
  if (arrow.to.empty()) return source.empty() ? text : source + ": " + text;
  return fmt::format("{} {}--> {}", source, text.empty() ? "" : "--" + text, targets(arrow));
}

bool Outline::is_within(Id node, Id ancestor) const {
  while (node != ancestor && node != kNone) node = nodes[node].parent;
  return node == ancestor;
}

Id Outline::node_named(const std::string& name) const {
  for (const auto part : {&Node::name, &Node::title}) {
    const auto found = std::ranges::find(nodes, name, part);
    if (found != nodes.end() && !name.empty()) return static_cast<Id>(found - nodes.begin());
  }
  std::vector<std::string> names;
  for (const Node& node : nodes) {
    if (node.is_state()) names.push_back(node.name);
  }
  throw UsageError(fmt::format("there is no state {}; the states are {}", excerpt(name), list_some(names)));
}

Outline outline_of(const Model& model) {
  Outline outline;
  outline.texts.add("");
  outline.variables = model.variables;
  if (model.statechart) {
    add_chart(outline, *model.statechart);
  } else {
    add_flat_model(outline, model);
  }
  return outline;
}

}  // namespace misstep
