#include "misstep/cover/goal_graph.hpp"

#include <utility>

#include "misstep/cover/planning/short_tests.hpp"

namespace misstep::cover {

Painting GoalGraphBuilder::paint(const Skeleton& skeleton) const {
  Painting painting{Palette(goals_.size())};
  if (goals_.criterion() != Criterion::kStates) {
    for (const Skeleton::Move& move : skeleton.moves) painting.moves.push_back(goal_of(move.edge));
    return painting;
  }
  std::vector<Id> paints;
  for (const Id innermost : origins_.states) {
    std::vector<Id> colours;
    for (Id at = innermost; at != kNone; at = origins_.places[at].parent) {
      colours.push_back(goals_.of(origins_.places[at].module, origins_.places[at].state));
    }
    paints.push_back(painting.palette.add(std::move(colours)));
  }
  for (const State state : skeleton.states) painting.places.push_back(paints[state]);
  return painting;
}

Painting GoalGraphBuilder::paint_conditions(const Explorer& explorer) const {
  const Skeleton& skeleton = explorer.skeleton();
  const Outgoing outgoing(model_);
  Painting painting{Palette(kWays * goals_.size())};
  for (Id place = 0; place < skeleton.states.size(); ++place) {
    const Values values = explorer.values(place);
    std::vector<Id> colours;
    for (const Id edge : outgoing.of(skeleton.states[place]))
      goals_.add_conditions(goal_of(edge), values, kAtSource, colours);
    painting.places.push_back(painting.palette.add(std::move(colours)));
  }
  for (const Skeleton::Move& move : skeleton.moves) {
    const Values values = explorer.values(move.from);
    std::vector<Id> colours{kWays * goal_of(move.edge) + kTaken};
    for (const Id edge : outgoing.of(skeleton.states[move.from], model_.edges[move.edge].input)) {
      goals_.add_conditions(goal_of(edge), values, edge == move.edge ? kTaken : kInputGiven, colours);
    }
    painting.moves.push_back(painting.palette.add(std::move(colours)));
  }
  return painting;
}

GoalGraph coverable_part(Graph graph, Id ways, std::optional<Amount> max_length) {
  const Id goals = graph.palette.colours() / ways;
  std::vector<Fate> fates(goals, Gap::Reason::kUnreachable);
  const auto promote = [&](Id arc, Fate fate) {
    for (const Id colour : graph.colours(arc)) fates[colour / ways] = fate;
  };
  const std::vector<bool> reached = connected_nodes(graph, Direction::kForward);
  for (Id arc = 0; arc < graph.size(); ++arc) {
    if (reached[graph.arcs[arc].from]) promote(arc, Gap::Reason::kDeadEnd);
  }
  graph = trimmed(std::move(graph), reached);
  if (max_length) {
    for (Id arc = 0; arc < graph.size(); ++arc) promote(arc, Gap::Reason::kTooLong);
    graph = within_length(std::move(graph), *max_length);
  }
  for (Id arc = 0; arc < graph.size(); ++arc) promote(arc, std::nullopt);

  if (ways > 1) {
    const Tally present = tally_of(graph);
    std::vector<Id> strongest(graph.palette.colours(), kNone);
    for (Id goal = 0; goal < goals; ++goal) {
      if (fates[goal]) continue;
      Id colour = ways * goal;
      while (present.count(colour) == 0) ++colour;
      strongest[colour] = goal;
    }
    recolour(graph, strongest, goals);
  }
  return {std::move(graph), std::move(fates)};
}

GoalGraph GoalGraphBuilder::drawn() const {
  const Skeleton skeleton = drawn_skeleton(model_);
  return coverable_part(graph_of(model_, skeleton, paint(skeleton)), 1, max_length_);
}

GoalGraph GoalGraphBuilder::explored(const Explorer& explorer) const {
  const Skeleton& skeleton = explorer.skeleton();
  if (goals_.criterion() != Criterion::kConditions)
    return coverable_part(graph_of(model_, skeleton, paint(skeleton)), 1, max_length_);
  return coverable_part(graph_of(model_, skeleton, paint_conditions(explorer)), kWays, max_length_);
}

}  // namespace misstep::cover
