#include "misstep/cover/planning/tours.hpp"

#include <algorithm>
#include <utility>

#include "misstep/cover/planning/dijkstra.hpp"
#include "misstep/cover/planning/postman.hpp"

namespace misstep::cover {
namespace {

using Verdict = Dijkstra::Verdict;

class Walker {
 public:
  Walker(const Graph& graph, const Condensation& parts, Random& random, const Budget& budget)
      : graph_(graph),
        parts_(parts),
        budget_(budget),
        search_(graph, Direction::kForward, Metric::kCost),
        shown_(graph),
        colours_(tally_of(graph).shown()),
        exhausted_(graph.nodes) {
    search_.shuffle(random);
  }

  std::optional<Path> follow(const Path& route) {
    path_.clear();
    at_ = graph_.start;
    for (const Id step : route) {
      const Id crossing = parts_.dag.arcs[step].edge;
      if (crossing == kNone) continue;
      while (shown_.shown() < colours_ && !exhausted_[parts_.component[at_]]) {
        if (tired()) return std::nullopt;
        const bool found =
            go([this](Id arc) { return parts_.inside(graph_.arcs[arc]) && shown_.gains(arc); });
        if (!found) exhausted_[parts_.component[at_]] = true;
      }
      if (tired()) return std::nullopt;
      if (graph_.arcs[crossing].from == at_) {
        take(crossing);
      } else {
        go([crossing](Id arc) { return arc == crossing; });
      }
    }
    return path_;
  }

 private:
  [[nodiscard]] bool tired() const {
    return search_.work() > 2'000'000 + std::size_t{40} * graph_.size() || budget_.spent();
  }

  void take(Id arc) {
    path_.push_back(arc);
    shown_.add(arc);
    at_ = graph_.arcs[arc].to;
  }

  // Goes over the nearest wanted arc, staying in the component until then.
  template <class Wanted>
  bool go(const Wanted& wanted) {
    const Id found = search_.run(at_, [&](Id arc) {
      if (wanted(arc)) return Verdict::kStop;
      return parts_.inside(graph_.arcs[arc]) ? Verdict::kCross : Verdict::kSkip;
    });
    if (found == kNone) return false;
    for (const Id arc : search_.path(graph_.arcs[found].from)) take(arc);
    take(found);
    return true;
  }

  const Graph& graph_;
  const Condensation& parts_;
  const Budget& budget_;
  Dijkstra search_;
  Tally shown_;
  Id colours_;
  std::vector<bool> exhausted_;  // by component
  Path path_;
  Id at_ = kNone;
};

// Finds the required arcs that a circulation holds only in stray cycles, and requires ways to them.
class Joiner {
 public:
  Joiner(const Graph& graph, Random& random)
      : graph_(graph),
        leaving_(graph, Direction::kForward),
        search_(graph, Direction::kForward, Metric::kCost) {
    search_.shuffle(random);
  }

  /// Returns whether there was any such arc.
  bool join(const Circulation& circulation, Patching& patching) {
    joined_.assign(graph_.nodes, false);
    std::vector<Id> roots;
    flood(graph_.start, circulation, roots);
    std::vector<bool> stray(graph_.nodes);
    for (Id arc = 0; arc < graph_.size(); ++arc) {
      if (patching.least[arc] > 0 && !joined_[graph_.arcs[arc].from]) stray[graph_.arcs[arc].from] = true;
    }
    if (std::find(stray.begin(), stray.end(), true) == stray.end()) return false;

    // Stray nodes are met nearest first. Each requires the way back to what is joined by then.
    std::vector<Id> met;
    search_.run(roots, [&](Id arc) {
      const Id node = graph_.arcs[arc].from;
      if (stray[node] && !joined_[node]) {
        met.clear();
        for (Id at = node; !joined_[at]; at = graph_.arcs[search_.via(at)].from) {
          patching.least[search_.via(at)] = 1;
          met.push_back(at);
        }
        for (const Id at : met) flood(at, circulation, flooded_);
      }
      return patching.joints[arc] ? Verdict::kCross : Verdict::kSkip;
    });
    return true;
  }

  [[nodiscard]] bool joined(Id node) const { return joined_[node]; }

 private:
  void flood(Id root, const Circulation& circulation, std::vector<Id>& order) {
    if (joined_[root]) return;
    joined_[root] = true;
    order.assign(1, root);
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (const Id arc : leaving_.of(order[next])) {
        const Id head = graph_.arcs[arc].to;
        if (circulation.uses[arc] == 0 || joined_[head]) continue;
        joined_[head] = true;
        order.push_back(head);
      }
    }
  }

  const Graph& graph_;
  Adjacency leaving_;
  Dijkstra search_;
  std::vector<bool> joined_;
  std::vector<Id> flooded_;
};

}  // namespace

std::optional<std::vector<Path>> nearest_neighbour_tours(const Graph& graph, const Condensation& parts,
                                                         std::vector<Path> routes, Random& random,
                                                         const Budget& budget) {
  Walker walker(graph, parts, random, budget);
  random.shuffle(routes);
  for (Path& route : routes) {
    auto tour = walker.follow(route);
    if (!tour) return std::nullopt;
    route = std::move(*tour);
  }
  return routes;
}

std::vector<Path> patched_tours(const Graph& graph, const Condensation& parts, Patching patching,
                                const Objective& objective, Random& random, const Budget& budget) {
  Joiner joiner(graph, random);
  for (Id round = 0;; ++round) {
    // Before the last round every component is entered, so that joining then needs no further test.
    for (Id arc = 0; round == patching.rounds && arc < graph.size(); ++arc) {
      if (patching.joints[arc] && !parts.inside(graph.arcs[arc])) patching.least[arc] = 1;
    }
    Circulation circulation = circulate(graph, patching.least, 1, objective, budget);
    if (!joiner.join(circulation, patching)) return paths_of(graph, std::move(circulation));
    for (Id arc = 0; round == patching.rounds && arc < graph.size(); ++arc) {
      if (circulation.uses[arc] > 0 && joiner.joined(graph.arcs[arc].from)) patching.least[arc] = 1;
    }
  }
}

}  // namespace misstep::cover
