#include "misstep/cover/planning/graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace misstep::cover {

Palette::Palette(Id colours) : singles_(colours) { std::iota(singles_.begin(), singles_.end(), Id{0}); }

Id Palette::add(std::vector<Id> mixture) {
  std::sort(mixture.begin(), mixture.end());
  mixture.erase(std::unique(mixture.begin(), mixture.end()), mixture.end());
  if (mixture.size() < 2) return mixture.empty() ? kNone : mixture[0];
  return colours() + mixtures_.add(mixture);
}

Adjacency::Adjacency(const Graph& graph, Direction direction) : first_(graph.nodes + 1), arcs_(graph.size()) {
  const auto near = direction == Direction::kForward ? &Arc::from : &Arc::to;
  for (const Arc& arc : graph.arcs) ++first_[arc.*near];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (Id arc = graph.size(); arc-- > 0;) arcs_[--first_[graph.arcs[arc].*near]] = arc;
}

bool Tally::gains(Id arc) const {
  const std::span<const Id> colours = graph_->colours(arc);
  return std::any_of(colours.begin(), colours.end(), [this](Id colour) { return counts_[colour] == 0; });
}

void Tally::add(Id arc) {
  for (const Id colour : graph_->colours(arc)) shown_ += counts_[colour]++ == 0 ? 1 : 0;
}

void Tally::add(const Path& path) {
  for (const Id arc : path) add(arc);
}

void Tally::remove(const Path& path) {
  for (const Id arc : path) {
    for (const Id colour : graph_->colours(arc)) shown_ -= --counts_[colour] == 0 ? 1 : 0;
  }
}

Tally tally_of(const Graph& graph) {
  Tally tally(graph);
  for (Id arc = 0; arc < graph.size(); ++arc) tally.add(arc);
  return tally;
}

bool covers(const Graph& graph, std::span<const Path> paths) {
  Tally tally(graph);
  for (const Path& path : paths) tally.add(path);
  return tally.shown() == tally_of(graph).shown();
}

Size size_of(const Graph& graph, std::span<const Path> paths) {
  Size size{.tests = std::ssize(paths)};
  for (const Path& path : paths) {
    for (const Id arc : path) size.cost += graph.arcs[arc].cost;
  }
  return size;
}

Amount length_of(const Graph& graph, const Path& path) {
  Amount length = 0;
  for (const Id arc : path) length += graph.arcs[arc].length;
  return length;
}

std::vector<bool> connected_nodes(const Graph& graph, Direction direction) {
  const bool forward = direction == Direction::kForward;
  const Adjacency adjacency(graph, direction);
  std::vector<bool> seen(graph.nodes);
  std::vector<Id> order{forward ? graph.start : graph.end};
  seen[order[0]] = true;
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const Id arc : adjacency.of(order[next])) {
      const Id far = forward ? graph.arcs[arc].to : graph.arcs[arc].from;
      if (!seen[far]) order.push_back(far);
      seen[far] = true;
    }
  }
  return seen;
}

Graph restricted(Graph graph, const std::vector<bool>& keep) {
  std::vector<Id> numbers(graph.nodes, kNone);
  numbers[graph.start] = numbers[graph.end] = 0;
  Id kept = 0;
  for (Id arc = 0; arc < graph.size(); ++arc) {
    if (!keep[arc]) continue;
    numbers[graph.arcs[arc].from] = numbers[graph.arcs[arc].to] = 0;
    graph.arcs[kept++] = graph.arcs[arc];
  }
  graph.arcs.resize(kept);
  graph.nodes = 0;
  for (Id& number : numbers) {
    if (number != kNone) number = graph.nodes++;
  }
  for (Arc& arc : graph.arcs) {
    arc.from = numbers[arc.from];
    arc.to = numbers[arc.to];
  }
  graph.start = numbers[graph.start];
  graph.end = numbers[graph.end];
  return graph;
}

Graph trimmed(Graph graph, const std::vector<bool>& reached) {
  const std::vector<bool> ending = connected_nodes(graph, Direction::kBackward);
  std::vector<bool> keep;
  for (const Arc& arc : graph.arcs) keep.push_back(reached[arc.from] && ending[arc.to]);
  return restricted(std::move(graph), keep);
}

void recolour(Graph& graph, std::span<const Id> renamed, Id colours) {
  Palette palette(colours);
  std::vector<Id> paints;
  for (Id paint = 0; paint < graph.palette.paints(); ++paint) {
    std::vector<Id> kept;
    for (const Id colour : graph.palette.of(paint)) {
      if (renamed[colour] != kNone) kept.push_back(renamed[colour]);
    }
    paints.push_back(palette.add(std::move(kept)));
  }
  for (Arc& arc : graph.arcs) {
    if (arc.paint != kNone) arc.paint = paints[arc.paint];
  }
  graph.palette = std::move(palette);
}

}  // namespace misstep::cover
