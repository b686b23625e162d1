#include "misstep/formats/import/forks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep::import {
namespace {

using NodeKind = Statechart::Node::Kind;

/// Each takes time linear in the chart, and may nest it two levels deeper.
constexpr std::size_t kMostForks = 1'000;

std::vector<Id> targets_of(const Statechart& chart, Id source) {
  std::vector<Id> targets;
  for (const Statechart::Arrow& arrow : chart.arrows) {
    if (arrow.from == source) targets.insert(targets.end(), arrow.to.begin(), arrow.to.end());
  }
  return targets;
}

std::vector<Id> arrows_into(const Statechart& chart, Id target) {
  std::vector<Id> arrows;
  for (Id arrow = 0; arrow < chart.arrows.size(); ++arrow) {
    if (std::ranges::count(chart.arrows[arrow].to, target) > 0) arrows.push_back(arrow);
  }
  return arrows;
}

Id holder_of(const Statechart& chart, const std::vector<Id>& states) {
  Id holder = chart.nodes[states.front()].parent;
  for (const Id state : states) holder = common_ancestor(chart, holder, chart.nodes[state].parent);
  return holder;
}

/// The child of `parent` that is or holds `id`, or `kNone`.
Id child_holding(const Statechart& chart, Id parent, Id id) {
  while (id != kNone && chart.nodes[id].parent != parent) id = chart.nodes[id].parent;
  return id;
}

/// Moves a bar or a point out of `parallel`, so that passing it does not enter the regions.
void move_out(Statechart& chart, Id mark, Id parallel) {
  if (parallel != Statechart::kRoot && chart.is_within(mark, parallel))
    chart.nodes[mark].parent = chart.nodes[parallel].parent;
}

void add_regions(Statechart& chart, Id fork, const std::vector<Id>& targets) {
  const Id parent = holder_of(chart, targets);
  std::multimap<Id, Id> links;  // between the children of `parent`; `kNone` stands for all that is outside
  const Id initial = chart.nodes[parent].initial;
  if (initial != fork && std::ranges::count(targets, initial) == 0) links.emplace(kNone, initial);
  for (const Statechart::Arrow& arrow : chart.arrows) {
    if (arrow.from != fork && !arrow.to.empty())
      links.emplace(child_holding(chart, parent, arrow.from), child_holding(chart, parent, arrow.to[0]));
  }
  std::map<Id, int> visits;
  const auto reached_from = [&](Id first) {
    std::set<Id> reached{first};
    for (std::vector<Id> open{first}; !open.empty();) {
      const auto [link, last] = links.equal_range(open.back());
      ++visits[open.back()];
      open.pop_back();
      for (auto each = link; each != last; ++each) {
        if (each->second != kNone && each->second != fork && reached.insert(each->second).second)
          open.push_back(each->second);
      }
    }
    return reached;
  };
  reached_from(kNone);
  std::vector<std::set<Id>> branches;
  for (const Id target : targets) branches.push_back(reached_from(child_holding(chart, parent, target)));

  const std::size_t line = chart.nodes[fork].line;
  const Id parallel = chart.add({.line = line, .parent = parent, .kind = NodeKind::kParallel});
  for (std::size_t branch = 0; branch < targets.size(); ++branch) {
    const Id first = child_holding(chart, parent, targets[branch]);
    if (visits[first] > 1 || first == kNone) {
      throw InputError(
          chart.where(line),
          fmt::format("{} starts a branch of this fork, but can also be reached without it or from another "
                      "branch; draw the branches as regions of one state",
                      excerpt(chart.nodes[targets[branch]].name)));
    }
    const Id region = chart.add({.line = line, .parent = parallel, .initial = first});
    for (const Id state : branches[branch]) {
      if (visits[state] > 1) continue;
      chart.nodes[state].parent = region;
      chart.nodes[parallel].ends = chart.nodes[parallel].ends || chart.nodes[state].ends;
    }
  }
  if (!chart.is_within(chart.nodes[parent].initial, parallel)) return;
  chart.nodes[parent].initial = parallel;
}

void prepare_join(Statechart& chart, Id join, std::vector<std::string>& notes) {
  const std::vector<Id> arrows = arrows_into(chart, join);
  std::vector<Id> sources;
  for (const Id arrow : arrows) sources.push_back(chart.arrows[arrow].from);
  if (sources.size() < 2 || chart.nodes[holder_of(chart, sources)].kind != NodeKind::kParallel) {
    chart.nodes[join].kind = NodeKind::kChoice;
    if (sources.size() < 2) return;
    return add_note(notes, chart.where(chart.nodes[join].line),
                    "the arrows into this join are not from parallel regions, so any one of them passes it");
  }
  const Id parallel = holder_of(chart, sources);
  move_out(chart, join, parallel);
  const bool at_once = can_be_active_together(chart, sources) && std::ranges::all_of(arrows, [&](Id each) {
                         return chart.arrows[each].event == chart.arrows[arrows.front()].event &&
                                !chart.nodes[chart.arrows[each].from].is_pseudo();
                       });
  if (at_once) return;
  std::map<Id, std::vector<Id>> by_region;
  for (const Id arrow : arrows)
    by_region[child_holding(chart, parallel, chart.arrows[arrow].from)].push_back(arrow);
  for (const auto& [region, own] : by_region) {
    const Statechart::Arrow first = chart.arrows[own.front()];
    if (own.size() == 1 && first.event.empty() && !chart.nodes[first.from].is_pseudo()) continue;
    const Id waiting =
        chart.add({.name = chart.nodes[first.from].name + ".done", .line = first.line, .parent = region});
    for (const Id arrow : own) chart.arrows[arrow].to = {waiting};
    chart.arrows.push_back({.from = waiting, .to = {join}, .line = first.line});
  }
}

/// A bar with several arrows in and several out is a join, and then a fork.
void split_bar(Statechart& chart, Id bar) {
  Statechart::Node second = chart.nodes[bar];
  second.kind = NodeKind::kFork;
  const Id fork = chart.add(second);
  chart.nodes[bar].kind = NodeKind::kJoin;
  for (Statechart::Arrow& arrow : chart.arrows) {
    if (arrow.from == bar) arrow.from = fork;
  }
  chart.arrows.push_back({.from = bar, .to = {fork}, .line = second.line});
}

}  // namespace

void add_regions_of_forks(Statechart& chart, std::vector<std::string>& notes) {
  const auto of_kind = [&](NodeKind kind, NodeKind other) {
    std::vector<Id> found;
    for (Id id = 0; id < chart.nodes.size(); ++id) {
      if (chart.nodes[id].kind == kind || chart.nodes[id].kind == other) found.push_back(id);
    }
    return found;
  };
  const std::vector<Id> bars = of_kind(NodeKind::kFork, NodeKind::kJoin);
  if (bars.size() > kMostForks)
    throw InputError(chart.where(chart.nodes[bars.back()].line),
                     fmt::format("more than {} forks and joins", grouped(kMostForks)));
  for (const Id bar : bars) {
    if (targets_of(chart, bar).size() > 1 && arrows_into(chart, bar).size() > 1) split_bar(chart, bar);
  }
  for (const Id fork : of_kind(NodeKind::kFork, NodeKind::kFork)) {
    const std::vector<Id> targets = targets_of(chart, fork);
    if (targets.size() < 2) {
      chart.nodes[fork].kind = NodeKind::kChoice;
    } else if (can_be_active_together(chart, targets)) {
      move_out(chart, fork, holder_of(chart, targets));
    } else {
      add_regions(chart, fork, targets);
    }
  }
  for (const Id join : of_kind(NodeKind::kJoin, NodeKind::kJoin)) prepare_join(chart, join, notes);
  for (const Id point : of_kind(NodeKind::kChoice, NodeKind::kChoice)) {
    const Id parent = chart.nodes[point].parent;
    if (chart.nodes[parent].kind == NodeKind::kParallel) move_out(chart, point, parent);
  }
}

}  // namespace misstep::import
