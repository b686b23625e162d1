#include "misstep/cover/planning/fewest_routes.hpp"

#include <algorithm>
#include <utility>

#include "misstep/cover/planning/colour_paths.hpp"
#include "misstep/cover/planning/postman.hpp"
#include "misstep/cover/planning/set_cover.hpp"

namespace misstep::cover {
namespace {

constexpr std::size_t kGreedyWork = 1'000'000'000;
constexpr Id kFewColours = 4;
constexpr Id kMergeArcs = 400'000;
constexpr Id kMostMerges = 40;

std::vector<Id> colours_missing(const Graph& dag, const Path& path, const Tally& shown) {
  std::vector<Id> colours;
  for (const Id arc : path) {
    for (const Id colour : dag.colours(arc)) {
      if (shown.count(colour) == 0) colours.push_back(colour);
    }
  }
  std::sort(colours.begin(), colours.end());
  colours.erase(std::unique(colours.begin(), colours.end()), colours.end());
  return colours;
}

// Adds the fewest paths for the colours not yet shown. What they need, all the colours need too.
bool finish_exactly(const Graph& dag, const Tally& shown, std::size_t work, Routes& routes) {
  std::size_t left = work;
  auto paths = maximal_paths(dag, shown, left);
  if (!paths) return false;
  std::vector<std::vector<Id>> sets;
  for (const Path& path : *paths) sets.push_back(colours_missing(dag, path, shown));
  const SetCover least = least_set_cover(sets, dag.palette.colours(), work);
  for (const Id set : least.chosen) routes.paths.push_back(std::move((*paths)[set]));
  routes.lower_bound = std::max(routes.lower_bound, static_cast<Amount>(least.lower_bound));
  return true;
}

// May leave colours out, if the graph is too large or time is up. The exact finish is tried whenever half of
// the colours have gone, and when paths first bring only a few.
void add_greedy_paths(const Graph& dag, std::size_t exact_work, const Budget& budget, Routes& routes) {
  const Id colours = tally_of(dag).shown();
  Tally shown(dag);
  std::size_t work = kGreedyWork;
  Id try_at = colours;
  for (bool few = false; shown.shown() < colours && !budget.spent();) {
    const Id left = colours - shown.shown();
    if (left <= try_at) {
      if (finish_exactly(dag, shown, exact_work, routes)) return;
      try_at = left / 2;
    }
    auto path = colourful_path(dag, shown, work);
    if (!path) return;
    shown.add(*path);
    routes.paths.push_back(std::move(*path));
    if (left - (colours - shown.shown()) <= kFewColours && !std::exchange(few, true)) try_at = colours;
  }
}

std::vector<Id> arcs_for_all_colours(const Graph& dag, std::span<const Path> paths) {
  std::vector<Id> arcs = arcs_in(dag, paths);
  Tally shown(dag);
  shown.add(arcs);
  for (Id arc = 0; arc < dag.size(); ++arc) {
    if (!shown.gains(arc)) continue;
    shown.add(arc);
    arcs.push_back(arc);
  }
  return arcs;
}

}  // namespace

std::vector<Id> arcs_in(const Graph& graph, std::span<const Path> paths) {
  std::vector<bool> seen(graph.size());
  std::vector<Id> arcs;
  for (const Path& path : paths) {
    for (const Id arc : path) {
      if (!seen[arc]) arcs.push_back(arc);
      seen[arc] = true;
    }
  }
  return arcs;
}

std::vector<Amount> pick_carriers(const Graph& graph, std::vector<Id> candidates, Random& random) {
  random.shuffle(candidates);
  Tally left(graph);
  left.add(candidates);
  std::vector<Amount> least(graph.size());
  Path single(1);
  for (const Id arc : candidates) {
    single[0] = arc;
    left.remove(single);
    if (!left.gains(arc)) continue;
    left.add(arc);
    least[arc] = 1;
  }
  return least;
}

Routes fewest_routes(const Graph& dag, Random& random, const Budget& budget, std::size_t exact_work) {
  const auto take = [&](const std::vector<Amount>& least) {
    return paths_of(dag, circulate(dag, least, 1, {}, budget));
  };
  Routes routes{.paths = take(sole_carriers(dag))};
  routes.lower_bound = std::ssize(routes.paths);
  if (covers(dag, routes.paths)) return routes;

  routes.paths.clear();
  add_greedy_paths(dag, exact_work, budget.at_most(budget.seconds_left() / 2), routes);
  if (!covers(dag, routes.paths)) {
    routes.paths = take(pick_carriers(dag, arcs_for_all_colours(dag, routes.paths), random));
  }
  // The paths themselves are a flow through the picked arcs, so the least one never has more.
  for (Id round = std::min(kMostMerges, kMergeArcs / dag.size());
       round > 0 && std::ssize(routes.paths) > routes.lower_bound; --round) {
    routes.paths = take(pick_carriers(dag, arcs_in(dag, routes.paths), random));
  }
  return routes;
}

}  // namespace misstep::cover
