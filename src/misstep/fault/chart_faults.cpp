#include "misstep/fault/chart_faults.hpp"

#include <algorithm>
#include <set>

#include "misstep/fault/action_faults.hpp"

namespace misstep {
namespace {

using ChangeKind = ChartChange::Kind;
using NodeKind = Statechart::Node::Kind;

// Whether `arrow` could lead to `target` in a chart that can be drawn. An arrow into a history node from
// inside its parent would need the interpreter to remember more.
bool could_lead_to(const Statechart& chart, const Statechart::Arrow& arrow, Id target) {
  const Statechart::Node& source = chart.nodes[arrow.from];
  const Statechart::Node& node = chart.nodes[target];
  if (node.is_pseudo() && !node.is_history()) return false;
  if (!node.is_pseudo() && chart.nodes[node.parent].kind == NodeKind::kParallel) return false;
  if (node.is_history() && chart.is_within(arrow.from, node.parent)) return false;
  if (!arrow.to.empty() && chart.nodes[arrow.to[0]].kind == NodeKind::kJoin) return false;
  const Id within = source.kind == NodeKind::kInitial || source.is_history() ? source.parent
                    : source.kind == NodeKind::kFork && !arrow.to.empty()    ? chart.nodes[arrow.to[0]].parent
                                                                             : Statechart::kRoot;
  return target != within && chart.is_within(target, within) && arrow.to != std::vector{target};
}

}  // namespace

ChartFaults::ChartFaults(const Statechart& chart, Word first_arrows)
    : chart_(chart), first_arrows_(std::move(first_arrows)), assignments_(likely_assignments(chart)) {
  list_guard_faults();
  list_state_faults();
  for (const Id arrow : first_arrows_) {
    for (const Faults& faults : {edits_of(arrow, Mutants::Scope::kClaimed), targets_of(arrow)})
      global_.insert(global_.end(), faults.begin(), faults.end());
  }
}

Id ChartFaults::addition(Id node, Input input) const {
  const std::vector<Statechart::Stimulus>& stimuli = chart_.stimuli[input];
  if (stimuli.empty() || stimuli[0].event.empty() || stimuli[0].delay >= 0 || !stimuli[0].conditions.empty())
    return kNone;
  return arrow_count() + node * chart_.inputs.size() + input;
}

ChartChange ChartFaults::unchanged(Id arrow) const {
  if (arrow < arrow_count()) return {.index = arrow, .arrow = chart_.arrows[arrow]};
  Statechart::Arrow added{.from = (arrow - arrow_count()) / chart_.inputs.size(),
                          .event = chart_.stimuli[(arrow - arrow_count()) % chart_.inputs.size()][0].event};
  added.local = chart_.rules == Statechart::Rules::kXState;
  added.otherwise = chart_.rules == Statechart::Rules::kUml &&
                    std::ranges::any_of(chart_.arrows, [&](const Statechart::Arrow& other) {
                      return other.from == added.from && other.event == added.event;
                    });
  return {.kind = ChangeKind::kAdded, .arrow = std::move(added)};
}

Fault ChartFaults::add_edit(ChartChange change, bool global) {
  const bool of_arrow = change.kind == ChangeKind::kChanged || change.kind == ChangeKind::kRemoved;
  const Fault fault{.arrow = of_arrow ? change.index : kNone, .edit = static_cast<Id>(edits_.size())};
  edits_.push_back({std::move(change), global});
  return fault;
}

void ChartFaults::list_guard_faults() {
  std::map<std::pair<Id, std::string>, ArrowGuards> siblings;
  for (Id arrow = 0; arrow < arrow_count(); ++arrow) {
    const Statechart::Arrow& own = chart_.arrows[arrow];
    if (!own.guard.empty()) siblings[{own.from, own.event}].emplace_back(arrow, own.guard);
  }
  for (const auto& [place, guards] : siblings) {
    for (const GuardShift& shift : guard_shifts(guards, chart_.variables)) {
      ChartChange change = unchanged(shift.guards.front().first);
      change.arrow.guard = shift.guards.front().second;
      change.other_guards.assign(shift.guards.begin() + 1, shift.guards.end());
      if (shift.widened != kNone)
        change.variables.emplace(chart_.variables).types[shift.widened] = shift.range;
      global_.push_back(add_edit(std::move(change), true));
      edits_.back().shift = shift;
    }
  }
}

void ChartFaults::list_state_faults() {
  for (Id id = 0; id < chart_.nodes.size(); ++id) {
    const Statechart::Node& node = chart_.nodes[id];
    if (node.is_history()) global_.push_back(add_edit({.kind = ChangeKind::kHistory, .index = id}, true));
    for (const ChangeKind kind : {ChangeKind::kEntry, ChangeKind::kExit}) {
      for (Statechart::Actions& actions :
           with_one_slip(chart_, kind == ChangeKind::kEntry ? node.entry : node.exit))
        global_.push_back(add_edit({.kind = kind, .index = id, .actions = std::move(actions)}, true));
    }
  }
}

// A program that forgets to check its state does there what another arrow for that event does.
Faults ChartFaults::copies_as(Id addition) {
  const ChartChange plain = unchanged(addition);
  Faults faults;
  std::set<std::pair<std::string, Id>> listed;
  for (const Statechart::Arrow& other : chart_.arrows) {
    if (other.event != plain.arrow.event || other.to.size() > 1) continue;
    const std::string statements = statements_text(other.actions);
    if (statements.empty()) continue;
    Word targets{other.to.empty() ? kNone : other.to[0]};
    if (targets[0] == other.from) targets.push_back(plain.arrow.from);
    for (const Id to : targets) {
      if ((to != kNone && !could_lead_to(chart_, plain.arrow, to)) || !listed.emplace(statements, to).second)
        continue;
      ChartChange change = plain;
      change.arrow.actions = other.actions;
      set_outputs(change.arrow.actions, {});
      faults.push_back({.arrow = addition, .to = to, .edit = add_edit(std::move(change), false).edit});
    }
  }
  return faults;
}

// For `kAll`, only those that `kClaimed` lacks.
Faults ChartFaults::edits_of(Id arrow, Mutants::Scope scope) {
  const auto [entry, is_new] = edits_by_arrow_.try_emplace({arrow, scope});
  Faults& faults = entry->second;
  if (!is_new) return faults;
  if (arrow >= arrow_count()) return faults = scope == Mutants::Scope::kAll ? copies_as(arrow) : Faults();
  const Statechart::Arrow& own = chart_.arrows[arrow];
  for (Statechart::Actions& actions : scope == Mutants::Scope::kAll
                                          ? with_other_assignment(own.actions, assignments_)
                                          : with_one_slip(chart_, own.actions)) {
    ChartChange change = unchanged(arrow);
    change.arrow.actions = std::move(actions);
    faults.push_back(add_edit(std::move(change), false));
    edits_.back().unusual = scope == Mutants::Scope::kAll;
  }
  const Statechart::Node& source = chart_.nodes[own.from];
  if (scope == Mutants::Scope::kAll || source.is_pseudo()) return faults;
  faults.push_back(add_edit({.kind = ChangeKind::kRemoved, .index = arrow}, false));
  const bool has_children = std::ranges::count(chart_.nodes, own.from, &Statechart::Node::parent) > 0;
  if (!own.to.empty() && !own.event.empty() &&
      (has_children || !source.entry.empty() || !source.exit.empty())) {
    ChartChange internal = unchanged(arrow);
    internal.arrow.to.clear();
    faults.push_back(add_edit(std::move(internal), false));
  }
  return faults;
}

Faults ChartFaults::targets_of(Id arrow) const {
  const Statechart::Arrow own = unchanged(arrow).arrow;
  Faults faults;
  for (Id node = 1; node < chart_.nodes.size(); ++node) {
    if (could_lead_to(chart_, own, node)) faults.push_back({.arrow = arrow, .to = node});
  }
  return faults;
}

Faults ChartFaults::local(Id arrow, Mutants::Scope scope) {
  if (std::ranges::binary_search(first_arrows_, arrow)) return {};
  Faults faults = edits_of(arrow, Mutants::Scope::kClaimed);
  for (const Faults& more :
       {targets_of(arrow), scope == Mutants::Scope::kAll ? edits_of(arrow, scope) : Faults()})
    faults.insert(faults.end(), more.begin(), more.end());
  return faults;
}

bool ChartFaults::is_global(const Fault& fault) const {
  return fault.edit != kNone && edits_[fault.edit].global;
}

bool ChartFaults::removes_arrow(const Fault& fault) const {
  return fault.edit != kNone && edits_[fault.edit].change.kind == ChangeKind::kRemoved;
}

Fault ChartFaults::with_outputs(Id arrow, const Outputs& outputs) {
  const auto [entry, is_new] = output_numbers_.try_emplace(outputs, static_cast<Id>(outputs_.size()));
  if (is_new) outputs_.push_back(&entry->first);
  return {.arrow = arrow, .output = entry->second};
}

Fault ChartFaults::with_outputs(ChartChange::Kind kind, Id node, const std::vector<std::string>& outputs) {
  const auto [entry, is_new] = state_outputs_.try_emplace({kind, node, outputs});
  if (is_new) {
    ChartChange change = as_drawn(chart_, {.kind = kind, .index = node});
    set_outputs(change.actions, outputs);
    entry->second = add_edit(std::move(change), true);
  }
  return entry->second;
}

ChartChange ChartFaults::change(const Fault& fault) const {
  ChartChange change = fault.edit != kNone ? edits_[fault.edit].change : unchanged(fault.arrow);
  if (fault.to != kNone) change.arrow.to = {fault.to};
  if (fault.output != kNone) {
    set_outputs(change.arrow.actions, outputs(fault).own);
    change.skipped = outputs(fault).skipped;
  }
  return change;
}

std::string ChartFaults::declarations_after(const Fault& fault, const std::string& declarations) const {
  if (fault.edit == kNone || !chart_.declared) return "";
  return widened_declarations(declarations, chart_.variables, edits_[fault.edit].shift).value_or("");
}

}  // namespace misstep
