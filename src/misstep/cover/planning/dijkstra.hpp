#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/cover/planning/graph.hpp"

namespace misstep::cover {

/// What a search minimises. The other one breaks ties.
enum class Metric { kCost, kLength };

/// Dijkstra's algorithm, for many small searches: each takes time for the nodes that it meets, only.
class Dijkstra {
 public:
  enum class Verdict { kSkip, kCross, kStop };
  /// Is asked about each arc of each node that is reached, nearest node first.
  using Judge = std::function<Verdict(Id arc)>;

  /// The graph must outlive this.
  Dijkstra(const Graph& graph, Direction direction, Metric metric);

  /// Searches from `roots`, and returns the arc at which `judge` stopped it, or `kNone`.
  Id run(std::span<const Id> roots, const Judge& judge);
  Id run(Id root, const Judge& judge) { return run(std::span(&root, 1), judge); }
  /// Searches the whole graph from its start, or going backward from its end.
  void run_all();

  [[nodiscard]] Price distance(Id node) const { return nodes_[node].distance.first; }
  /// The same by the other metric.
  [[nodiscard]] Price tie_break(Id node) const { return nodes_[node].distance.second; }
  /// The last arc of the shortest way to `node`, or `kNone` at a root.
  [[nodiscard]] Id via(Id node) const { return nodes_[node].via; }
  /// The arcs between the root and `node`, in the order in which a run takes them.
  [[nodiscard]] Path path(Id node) const;

  /// Changes how ties fall.
  void shuffle(Random& random);
  /// The arcs looked at, by all searches so far.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  using Distance = std::pair<Price, Price>;
  struct Node {
    Distance distance;
    Id via = kNone;
    Id search = 0;  // the last one that met it
    Id turn = 0;    // where the look at its arcs begins: past the last stop, so that a hub stays cheap
  };
  using Waiting = std::pair<Distance, Id>;

  void offer(Id node, Distance distance, Id arc);

  const Graph& graph_;
  bool forward_;
  Metric metric_;
  Adjacency adjacency_;
  std::vector<Node> nodes_;
  std::vector<Waiting> heap_;
  Id search_ = 0;
  std::size_t work_ = 0;
};

/// The shortest paths from the start of a trim graph to its end, through each arc.
class ShortestPaths {
 public:
  explicit ShortestPaths(const Graph& graph);

  [[nodiscard]] Amount length_through(Id arc) const;
  [[nodiscard]] Path through(Id arc) const;
  [[nodiscard]] const Dijkstra& from_start() const { return from_start_; }
  [[nodiscard]] const Dijkstra& to_end() const { return to_end_; }

 private:
  const Graph& graph_;
  Dijkstra from_start_;
  Dijkstra to_end_;
};

inline void append(Path& path, const Path& more) { path.insert(path.end(), more.begin(), more.end()); }

}  // namespace misstep::cover
