#include "misstep/cover/modules/module_graphs.hpp"

#include <numeric>
#include <utility>

#include "misstep/cover/planning/dijkstra.hpp"
#include "misstep/cover/planning/postman.hpp"
#include "misstep/cover/skeleton.hpp"

namespace misstep::cover {
namespace {

// A module on its own, before it is known whether tests get to it.
struct Draft {
  ModuleGraph module;
  std::vector<Id> reached_colours;
  std::vector<Id> reached_callees;
  Price cheapest = 0;
  Amount shortest = 0;
};

Graph own_graph(const Model& model, Criterion criterion) {
  Painting painting{Palette(), std::vector<Id>(model.states.size(), kNone)};
  std::vector<Id>& painted = criterion == Criterion::kStates ? painting.places : painting.moves;
  if (criterion != Criterion::kStates) painted.resize(model.edges.size());
  std::iota(painted.begin(), painted.end(), Id{0});
  painting.palette = Palette(static_cast<Id>(painted.size()));
  return graph_of(model, drawn_skeleton(model), std::move(painting));
}

Price distance_through(const Graph& graph, Metric metric) {
  Dijkstra search(graph, Direction::kForward, metric);
  search.run_all();
  return search.distance(graph.end);
}

Draft draft_of(const Hierarchy::Module& module, Criterion criterion, const std::vector<Draft>& earlier) {
  const auto edges = static_cast<Id>(module.model.edges.size());
  Graph graph = own_graph(module.model, criterion);
  Amount total = 0;
  for (State state = 0; state < module.inner.size(); ++state) {
    if (module.inner[state] == kNone) continue;
    const Draft& callee = earlier[module.inner[state]];
    Arc& call = graph.arcs[state];
    call = {call.from,       callee.module.used() ? call.to : call.from,
            edges + state,   call.paint,
            callee.cheapest, callee.shortest};
    total = plus_times(total, 1, call.cost + call.length);  // so that no search overflows
  }
  const auto callee_of = [&](const Arc& arc) {
    return arc.edge == kNone || arc.edge < edges ? kNone : module.inner[arc.edge - edges];
  };

  Draft draft;
  const std::vector<bool> reached = connected_nodes(graph, Direction::kForward);
  for (const Arc& arc : graph.arcs) {
    if (reached[arc.from] && arc.paint != kNone) draft.reached_colours.push_back(arc.paint);
    if (reached[arc.from] && callee_of(arc) != kNone) draft.reached_callees.push_back(callee_of(arc));
  }
  draft.module.graph = trimmed(std::move(graph), reached);
  for (Arc& arc : draft.module.graph.arcs) {
    if (draft.module.callees.emplace_back(callee_of(arc)) != kNone) arc.edge -= edges;
  }
  draft.cheapest = distance_through(draft.module.graph, Metric::kCost);
  draft.shortest = distance_through(draft.module.graph, Metric::kLength);
  return draft;
}

}  // namespace

ModuleGraphs module_graphs(const Hierarchy& hierarchy, const Goals& goals) {
  std::vector<Draft> drafts;
  for (const Hierarchy::Module& module : hierarchy.modules) {
    drafts.push_back(draft_of(module, goals.criterion(), drafts));
  }

  ModuleGraphs result{std::vector<ModuleGraph>(drafts.size()),
                      std::vector<Fate>(goals.size(), Gap::Reason::kUnreachable)};
  std::vector<bool> entered(drafts.size());
  entered.back() = true;
  for (Id index = hierarchy.size(); index-- > 0;) {
    if (!entered[index]) continue;
    Draft& draft = drafts[index];
    for (const Id colour : draft.reached_colours)
      result.fates[goals.of(index, colour)] = Gap::Reason::kDeadEnd;
    for (const Id callee : draft.reached_callees) entered[callee] = true;
    if (index != hierarchy.top() && draft.module.callers.empty()) continue;

    const ModuleGraph& module = result.modules[index] = std::move(draft.module);
    for (Id arc = 0; arc < module.graph.size(); ++arc) {
      for (const Id colour : module.graph.colours(arc)) result.fates[goals.of(index, colour)].reset();
      if (module.callees[arc] != kNone) drafts[module.callees[arc]].module.callers.push_back({index, arc});
    }
  }
  return result;
}

}  // namespace misstep::cover
