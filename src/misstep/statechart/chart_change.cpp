#include "misstep/statechart/chart_change.hpp"

#include <algorithm>
#include <memory>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::string statement_text(const Statechart::Action& action) {
  using Kind = Statechart::Action::Kind;
  switch (action.kind) {
    case Kind::kAssign:
      return action.name + " = " + action.text;
    case Kind::kRaise:
      return "raise " + action.text;
    case Kind::kSend:
      return "send " + action.text;
    case Kind::kCancel:
      return "cancel " + action.text;
    case Kind::kIf:
      return "if " + action.text;
    case Kind::kWhile:
      return "while " + action.text;
    default:
      return std::string(trim(action.text));
  }
}

void spell_actions(const Statechart::Actions& actions, EdgeChange& change) {
  using Kind = Statechart::Action::Kind;
  std::vector<std::string> outputs;
  each_action_in(actions, [&](const Statechart::Action& action) {
    if (action.kind == Kind::kOutput) outputs.push_back(statement_text(action));
  });
  change.output = outputs.empty() ? std::string(kNoOutput) : join(outputs, "; ");
  change.update = statements_text(actions);
}

std::string target_name(const Statechart& chart, const std::vector<std::string>& names, Id id) {
  using Kind = Statechart::Node::Kind;
  const Statechart::Node& node = chart.nodes[id];
  if (node.kind == Kind::kInitial) return "[*]";
  if (!node.is_history()) return names[id];
  return names[node.parent] + (node.kind == Kind::kDeepHistory ? "[H*]" : "[H]");
}

void spell_arrow(const Statechart& chart, const Statechart::Arrow& arrow, EdgeChange& change) {
  const std::vector<std::string> names = node_names(chart);
  std::vector<std::string> targets;
  for (const Id target : arrow.to) targets.push_back(target_name(chart, names, target));
  change.state = target_name(chart, names, arrow.from);
  change.input = arrow.event + (arrow.event.empty() || arrow.condition.empty() ? "" : " ") + arrow.condition;
  change.to = join(targets, ",");
  const bool starts = chart.nodes[arrow.from].kind == Statechart::Node::Kind::kInitial;
  change.guard = arrow.otherwise && arrow.guard.empty() && !starts ? "else" : arrow.guard;
  spell_actions(arrow.actions, change);
}

}  // namespace

std::string statements_text(const Statechart::Actions& actions) {
  using Kind = Statechart::Action::Kind;
  std::vector<std::string> statements;
  each_action_in(actions, [&](const Statechart::Action& action) {
    if (action.kind != Kind::kBlock && action.kind != Kind::kOutput)
      statements.push_back(statement_text(action));
  });
  return join(statements, "; ");
}

void apply_change(Statechart& chart, const ChartChange& change) {
  using Kind = ChartChange::Kind;
  using NodeKind = Statechart::Node::Kind;
  switch (change.kind) {
    case Kind::kChanged:
      chart.arrows[change.index] = change.arrow;
      break;
    case Kind::kAdded:
      chart.arrows.push_back(change.arrow);
      break;
    case Kind::kRemoved:
      chart.arrows[change.index].guard = "false";
      break;
    case Kind::kEntry:
      chart.nodes[change.index].entry = change.actions;
      break;
    case Kind::kExit:
      chart.nodes[change.index].exit = change.actions;
      break;
    case Kind::kHistory: {
      NodeKind& kind = chart.nodes[change.index].kind;
      kind = kind == NodeKind::kDeepHistory ? NodeKind::kShallowHistory : NodeKind::kDeepHistory;
      break;
    }
  }
  for (const auto& [arrow, guard] : change.other_guards) chart.arrows[arrow].guard = guard;
  if (change.variables) chart.variables = *change.variables;
}

ChartChange as_drawn(const Statechart& chart, const ChartChange& change) {
  using Kind = ChartChange::Kind;
  ChartChange drawn{.kind = change.kind, .index = change.index};
  if (change.kind == Kind::kChanged) drawn.arrow = chart.arrows[change.index];
  if (change.kind == Kind::kEntry) drawn.actions = chart.nodes[change.index].entry;
  if (change.kind == Kind::kExit) drawn.actions = chart.nodes[change.index].exit;
  return drawn;
}

EdgeChange spelled(const Statechart& chart, ChartChange change) {
  using Kind = ChartChange::Kind;
  EdgeChange names{.removed = change.kind == Kind::kRemoved};
  if (change.kind == Kind::kEntry || change.kind == Kind::kExit) {
    names.state = node_names(chart)[change.index];
    names.input = change.kind == Kind::kEntry ? "entry" : "exit";
    spell_actions(change.actions, names);
  } else if (change.kind == Kind::kHistory) {
    Statechart after = chart;
    apply_change(after, change);
    const auto into = std::ranges::find_if(chart.arrows, [&](const Statechart::Arrow& arrow) {
      return std::ranges::count(arrow.to, change.index) > 0;
    });
    spell_arrow(after,
                into != chart.arrows.end()
                    ? *into
                    : Statechart::Arrow{.from = chart.nodes[change.index].parent, .to = {change.index}},
                names);
  } else {
    spell_arrow(chart, names.removed ? chart.arrows[change.index] : change.arrow, names);
  }
  names.chart = std::make_shared<const ChartChange>(std::move(change));
  return names;
}

}  // namespace misstep
