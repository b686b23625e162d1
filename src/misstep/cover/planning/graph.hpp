#pragma once

#include <span>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/cover/planning/objective.hpp"

// Every kind of model and criterion comes down to one problem: paths from `start` to `end` that together
// show every colour of a graph (Lee and Yannakakis, "Optimization problems from feature testing of
// communication protocols", 1996).

namespace misstep::cover {

/// Numbers sets of colours, called paints. Paint c is colour c alone, and `kNone` is no colour.
class Palette {
 public:
  explicit Palette(Id colours = 0);

  Id add(std::vector<Id> mixture);
  [[nodiscard]] std::span<const Id> of(Id paint) const {
    if (paint == kNone) return {};
    return paint < colours() ? std::span(singles_).subspan(paint, 1) : mixtures_[paint - colours()];
  }
  [[nodiscard]] Id colours() const { return static_cast<Id>(singles_.size()); }
  [[nodiscard]] Id paints() const { return colours() + mixtures_.size(); }

 private:
  std::vector<Id> singles_;
  WordTable mixtures_;
};

struct Arc {
  Id from = kNone;
  Id to = kNone;
  Id edge = kNone;  ///< what it stands for, to the graph's maker
  Id paint = kNone;
  Price cost = 0;
  Amount length = 0;  ///< in inputs
};

/// No arc enters `start` or leaves `end`. A graph is trim if every arc lies on a path between them.
struct Graph {
  Id nodes = 2;
  Id start = 0;
  Id end = 1;
  std::vector<Arc> arcs;
  Palette palette;

  [[nodiscard]] Id size() const { return static_cast<Id>(arcs.size()); }
  [[nodiscard]] std::span<const Id> colours(Id arc) const { return palette.of(arcs[arc].paint); }
};

/// Arcs, one after the other.
using Path = std::vector<Id>;

enum class Direction { kForward, kBackward };

/// The arcs that leave each node, or going backward those that enter it.
class Adjacency {
 public:
  Adjacency(const Graph& graph, Direction direction);

  [[nodiscard]] std::span<const Id> of(Id node) const {
    return std::span(arcs_).subspan(first_[node], first_[node + 1] - first_[node]);
  }
  [[nodiscard]] std::span<Id> of(Id node) {
    return std::span(arcs_).subspan(first_[node], first_[node + 1] - first_[node]);
  }

 private:
  std::vector<Id> first_;
  std::vector<Id> arcs_;
};

/// How often each colour has been shown.
class Tally {
 public:
  explicit Tally(const Graph& graph) : graph_(&graph), counts_(graph.palette.colours()) {}

  [[nodiscard]] Id count(Id colour) const { return counts_[colour]; }
  /// The number of colours shown at least once.
  [[nodiscard]] Id shown() const { return shown_; }
  /// Whether `arc` has a colour that has not been shown.
  [[nodiscard]] bool gains(Id arc) const;

  void add(Id arc);
  void add(const Path& path);
  void remove(const Path& path);

 private:
  const Graph* graph_;
  std::vector<Id> counts_;
  Id shown_ = 0;
};

/// The tally of all the arcs of `graph`.
[[nodiscard]] Tally tally_of(const Graph& graph);
/// Whether `paths` show every colour that `graph` has.
[[nodiscard]] bool covers(const Graph& graph, std::span<const Path> paths);
[[nodiscard]] Size size_of(const Graph& graph, std::span<const Path> paths);
[[nodiscard]] Amount length_of(const Graph& graph, const Path& path);

/// By node, whether a path from `start` reaches it; going backward, whether one leads from it to `end`.
[[nodiscard]] std::vector<bool> connected_nodes(const Graph& graph, Direction direction);
/// `graph` with only the arcs to `keep`, in their order, and the nodes that they touch.
[[nodiscard]] Graph restricted(Graph graph, const std::vector<bool>& keep);
/// The largest trim part of `graph`, given its `connected_nodes` going forward.
[[nodiscard]] Graph trimmed(Graph graph, const std::vector<bool>& reached);
/// Gives each colour c the number `renamed[c]`, which is below `colours`, or `kNone` to drop it.
void recolour(Graph& graph, std::span<const Id> renamed, Id colours);

}  // namespace misstep::cover
