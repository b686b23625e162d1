#include "misstep/cover/planning/dijkstra.hpp"

#include <algorithm>

namespace misstep::cover {

Dijkstra::Dijkstra(const Graph& graph, Direction direction, Metric metric)
    : graph_(graph),
      forward_(direction == Direction::kForward),
      metric_(metric),
      adjacency_(graph, direction),
      nodes_(graph.nodes) {}

void Dijkstra::offer(Id node, Distance distance, Id arc) {
  Node& known = nodes_[node];
  if (known.search == search_ && known.distance <= distance) return;
  known = {distance, arc, search_, known.turn};
  heap_.emplace_back(distance, node);
  std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
}

Id Dijkstra::run(std::span<const Id> roots, const Judge& judge) {
  ++search_;
  heap_.clear();
  for (const Id root : roots) offer(root, {}, kNone);
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    const auto [distance, node] = heap_.back();
    heap_.pop_back();
    if (distance != nodes_[node].distance) continue;
    const std::span<const Id> arcs = adjacency_.of(node);
    for (std::size_t looked = 0; looked < arcs.size(); ++looked) {
      ++work_;
      const std::size_t at = (nodes_[node].turn + looked) % arcs.size();
      const Verdict verdict = judge(arcs[at]);
      if (verdict == Verdict::kStop) {
        nodes_[node].turn = static_cast<Id>(at + 1);
        return arcs[at];
      }
      if (verdict == Verdict::kSkip) continue;
      const Arc& arc = graph_.arcs[arcs[at]];
      const Distance step =
          metric_ == Metric::kCost ? Distance(arc.cost, arc.length) : Distance(arc.length, arc.cost);
      offer(forward_ ? arc.to : arc.from, {distance.first + step.first, distance.second + step.second},
            arcs[at]);
    }
  }
  return kNone;
}

void Dijkstra::run_all() {
  run(forward_ ? graph_.start : graph_.end, [](Id /*arc*/) { return Verdict::kCross; });
}

Path Dijkstra::path(Id node) const {
  Path arcs;
  while (via(node) != kNone) {
    arcs.push_back(via(node));
    node = forward_ ? graph_.arcs[arcs.back()].from : graph_.arcs[arcs.back()].to;
  }
  if (forward_) std::reverse(arcs.begin(), arcs.end());
  return arcs;
}

void Dijkstra::shuffle(Random& random) {
  for (Id node = 0; node < graph_.nodes; ++node) {
    std::span<Id> arcs = adjacency_.of(node);
    random.shuffle(arcs);
  }
}

ShortestPaths::ShortestPaths(const Graph& graph)
    : graph_(graph),
      from_start_(graph, Direction::kForward, Metric::kLength),
      to_end_(graph, Direction::kBackward, Metric::kLength) {
  from_start_.run_all();
  to_end_.run_all();
}

Amount ShortestPaths::length_through(Id arc) const {
  const Arc& middle = graph_.arcs[arc];
  return from_start_.distance(middle.from) + middle.length + to_end_.distance(middle.to);
}

Path ShortestPaths::through(Id arc) const {
  Path path = from_start_.path(graph_.arcs[arc].from);
  path.push_back(arc);
  append(path, to_end_.path(graph_.arcs[arc].to));
  return path;
}

}  // namespace misstep::cover
