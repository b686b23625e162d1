#include "misstep/cover/planning/quotient.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "misstep/model/components.hpp"

namespace misstep::cover {
namespace {

// Sets of numbers that can be split. The smaller part of a split gets the new, highest number.
class Partition {
 public:
  explicit Partition(Id size) : members_(size), places_(size), sets_(size), bounds_{{0, size, 0}} {
    std::iota(members_.begin(), members_.end(), Id{0});
    places_ = members_;
  }

  [[nodiscard]] Id count() const { return static_cast<Id>(bounds_.size()); }
  [[nodiscard]] Id set_of(Id member) const { return sets_[member]; }
  [[nodiscard]] std::span<const Id> members(Id set) const {
    return std::span(members_).subspan(bounds_[set].first, bounds_[set].past - bounds_[set].first);
  }

  /// At most once for each member between splits.
  void mark(Id member) {
    Bounds& set = bounds_[sets_[member]];
    if (set.marked == 0) touched_.push_back(sets_[member]);
    const Id front = set.first + set.marked++;
    std::swap(members_[front], members_[places_[member]]);
    places_[members_[places_[member]]] = places_[member];
    places_[member] = front;
  }

  /// Parts the marked members of each set from the others.
  void split() {
    for (const Id index : touched_) {
      Bounds& set = bounds_[index];
      const Id middle = set.first + std::exchange(set.marked, 0);
      if (middle == set.past) continue;
      const Bounds smaller = middle - set.first <= set.past - middle
                                 ? Bounds{std::exchange(set.first, middle), middle}
                                 : Bounds{middle, std::exchange(set.past, middle)};
      bounds_.push_back(smaller);
      for (const Id member : members(count() - 1)) sets_[member] = count() - 1;
    }
    touched_.clear();
  }

 private:
  struct Bounds {
    Id first = 0;
    Id past = 0;
    Id marked = 0;
  };

  std::vector<Id> members_;
  std::vector<Id> places_;
  std::vector<Id> sets_;
  std::vector<Bounds> bounds_;
  std::vector<Id> touched_;
};

Partition arcs_by_label(const Graph& graph) {
  std::vector<std::tuple<Id, Id, Id>> labelled;
  for (Id arc = 0; arc < graph.size(); ++arc) {
    labelled.emplace_back(graph.arcs[arc].edge, graph.arcs[arc].paint, arc);
  }
  std::stable_sort(labelled.begin(), labelled.end());
  Partition cords(graph.size());
  for (std::size_t at = 0; at < labelled.size(); ++at) {
    const auto [edge, paint, arc] = labelled[at];
    if (at > 0 && labelled[at - 1] < std::tuple(edge, paint, Id{0})) cords.split();
    cords.mark(arc);
  }
  cords.split();
  return cords;
}

// Leaves the cheapest of the arcs that agree in their ends and paint.
void drop_parallel_arcs(Graph& dag) {
  const auto ends = [](const Arc& arc) { return std::tuple(arc.from, arc.to, arc.paint); };
  std::stable_sort(dag.arcs.begin(), dag.arcs.end(), [&](const Arc& a, const Arc& b) {
    return std::pair(ends(a), a.cost) < std::pair(ends(b), b.cost);
  });
  const auto same = [&](const Arc& a, const Arc& b) { return ends(a) == ends(b); };
  dag.arcs.erase(std::unique(dag.arcs.begin(), dag.arcs.end(), same), dag.arcs.end());
}

void merge_companion_colours(Graph& dag) {
  Partition companions(dag.palette.colours());
  for (Id arc = 0; arc < dag.size(); ++arc) {
    for (const Id colour : dag.colours(arc)) companions.mark(colour);
    companions.split();
  }
  std::vector<Id> renamed;
  for (Id colour = 0; colour < dag.palette.colours(); ++colour) renamed.push_back(companions.set_of(colour));
  recolour(dag, renamed, companions.count());
}

}  // namespace

Graph minimised(Graph graph) {
  if (graph.arcs.empty()) return graph;
  const Adjacency entering(graph, Direction::kBackward);
  Partition blocks(graph.nodes);
  blocks.mark(graph.start);
  blocks.split();
  Partition cords = arcs_by_label(graph);
  for (Id cord = 0, block = 1; cord < cords.count(); ++cord) {
    for (const Id arc : cords.members(cord)) blocks.mark(graph.arcs[arc].from);
    blocks.split();
    for (; block < blocks.count(); ++block) {
      for (const Id node : blocks.members(block)) {
        for (const Id arc : entering.of(node)) cords.mark(arc);
      }
      cords.split();
    }
  }

  const auto delegate = [&](Id node) { return blocks.members(blocks.set_of(node))[0]; };
  std::vector<bool> keep;
  for (Arc& arc : graph.arcs) {
    keep.push_back(delegate(arc.from) == arc.from);
    arc.to = delegate(arc.to);
  }
  return restricted(std::move(graph), keep);
}

Condensation condense(const Graph& graph) {
  std::vector<std::pair<Id, Id>> ends;
  for (const Arc& arc : graph.arcs) ends.emplace_back(arc.from, arc.to);
  Components components = strong_components(graph.nodes, ends);
  Condensation result{.dag = {.nodes = 0, .palette = graph.palette}, .component = std::move(components.of)};

  std::vector<std::vector<Id>> colours(components.count);
  for (const Arc& arc : graph.arcs) {
    if (!result.inside(arc)) continue;
    for (const Id colour : graph.palette.of(arc.paint)) colours[result.component[arc.from]].push_back(colour);
  }
  Graph& dag = result.dag;
  std::vector<Id> entries;
  std::vector<Id> exits;
  for (std::vector<Id>& inner : colours) {
    exits.push_back(dag.nodes++);
    entries.push_back(inner.empty() ? exits.back() : dag.nodes++);
    if (inner.empty()) continue;
    dag.arcs.push_back(
        {.from = entries.back(), .to = exits.back(), .paint = dag.palette.add(std::move(inner))});
  }
  for (Id index = 0; index < graph.size(); ++index) {
    const Arc& arc = graph.arcs[index];
    if (result.inside(arc)) continue;
    dag.arcs.push_back(
        {exits[result.component[arc.from]], entries[result.component[arc.to]], index, arc.paint, arc.cost});
  }
  dag.start = entries[result.component[graph.start]];
  dag.end = exits[result.component[graph.end]];
  drop_parallel_arcs(dag);
  merge_companion_colours(dag);
  return result;
}

}  // namespace misstep::cover
