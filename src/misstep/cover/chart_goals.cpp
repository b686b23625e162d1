#include "misstep/cover/chart_goals.hpp"

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep::cover {

ChartGoals::ChartGoals(const Statechart& chart, Criterion criterion)
    : chart_(chart), of_node_(chart.nodes.size(), kNone), of_arrow_(chart.arrows.size(), kNone) {
  const std::vector<std::string> names = node_names(chart);
  if (criterion == Criterion::kStates) {
    for (Id id = 1; id < chart.nodes.size(); ++id) {
      if (!chart.nodes[id].is_pseudo() && !names[id].empty())
        of_node_[id] = add({.where = chart.where(chart.nodes[id].line), .state = names[id]});
    }
    return;
  }
  std::vector<int> leaving(chart.nodes.size());
  for (const Statechart::Arrow& arrow : chart.arrows) ++leaving[arrow.from];
  for (Id id = 0; id < chart.arrows.size(); ++id) {
    const Statechart::Arrow& arrow = chart.arrows[id];
    if (chart.nodes[arrow.from].kind == Statechart::Node::Kind::kInitial && leaving[arrow.from] == 1)
      continue;
    if (arrow.copy_of != kNone) {
      of_arrow_[id] = of_arrow_[arrow.copy_of];
      const auto conditions = of_guard_.find(&chart.arrows[arrow.copy_of].guard);
      if (conditions != of_guard_.end()) of_guard_.emplace(&arrow.guard, conditions->second);
      continue;
    }
    std::vector<std::string> targets;
    for (const Id target : arrow.to.empty() ? std::vector{arrow.from} : arrow.to)
      targets.push_back(names[target]);
    Gap gap{.where = chart.where(arrow.line), .state = names[arrow.from], .to = join(targets, ",")};
    if (!arrow.event.empty() || !arrow.condition.empty())
      gap.input = trim(arrow.event + " " + arrow.condition);
    of_arrow_[id] = add(gap);
    if (criterion == Criterion::kConditions && !arrow.guard.empty()) add_conditions(arrow, std::move(gap));
  }
}

Id ChartGoals::add(Gap gap) {
  gaps_.push_back(std::move(gap));
  return size() - 1;
}

void ChartGoals::add_conditions(const Statechart::Arrow& arrow, Gap gap) {
  Conditions& conditions = of_guard_[&arrow.guard] = {.first = size()};
  if (!chart_.javascript) conditions.atoms = parse_guard(arrow.guard, chart_.variables, gap.where).atoms();
  for (std::size_t atom = 0; atom < (chart_.javascript ? 1 : conditions.atoms.size()); ++atom) {
    gap.condition = chart_.javascript ? arrow.guard : conditions.atoms[atom].text;
    for (const bool value : {false, true}) {
      gap.value = value;
      add(gap);
    }
  }
}

std::vector<Id> ChartGoals::met_by(const ChartStep& step) const {
  std::vector<Id> met;
  const auto add_with_parents = [&](Id id) {
    for (; id != kNone; id = chart_.nodes[id].parent) met.push_back(of_node_[id]);
  };
  for (const Id id : step.to.active) add_with_parents(id);
  for (const Id arrow : step.arrows) {
    met.push_back(of_arrow_[arrow]);
    add_with_parents(chart_.arrows[arrow].from);
    for (const Id target : chart_.arrows[arrow].to) add_with_parents(target);
  }
  for (const ChartStep::Note& note : step.notes) {
    const auto found = of_guard_.find(note.guard);
    if (found == of_guard_.end()) continue;
    const auto& [first, atoms] = found->second;
    if (chart_.javascript) met.push_back(first + Id{note.held});
    for (Id atom = 0; atom < atoms.size(); ++atom) {
      const Value value = atoms[atom].evaluate(note.values);
      if (value != kUndefined) met.push_back(first + 2 * atom + static_cast<Id>(value));
    }
  }
  std::erase(met, kNone);
  return met;
}

Gap ChartGoals::gap(Id goal, Gap::Reason reason) const {
  Gap gap = gaps_[goal];
  gap.reason = reason;
  return gap;
}

}  // namespace misstep::cover
