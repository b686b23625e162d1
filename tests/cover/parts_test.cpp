// The algorithms behind a cover, each against a plain one.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <lemon/list_graph.h>
#include <lemon/network_simplex.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "misstep/cover/planning/colour_paths.hpp"
#include "misstep/cover/planning/fewest_routes.hpp"
#include "misstep/cover/planning/quotient.hpp"
#include "misstep/cover/planning/set_cover.hpp"
#include "misstep/cover/planning/simplex.hpp"
#include "support/sanitizer.hpp"

namespace misstep::cover {
namespace {

struct Network {
  std::vector<FlowArc> arcs;
  std::vector<Amount> excess;
};

Network random_network(Id nodes, Random& random) {
  Network network{.excess = std::vector<Amount>(nodes)};
  const Id dearest = 1 + random.below(50);
  for (Id arc = 0; arc < 4 * nodes; ++arc) {
    const Id from = arc < nodes ? arc : random.below(nodes);
    network.arcs.push_back(
        {from, arc < nodes ? (arc + 1) % nodes : random.below(nodes), random.below(dearest)});
    network.excess[random.below(nodes)] += arc % 2 == 0 ? 3 : -3;
  }
  return network;
}

Price cost_by_network_simplex(const Network& network) {
  lemon::ListDigraph graph;
  lemon::ListDigraph::NodeMap<Amount> supply(graph);
  lemon::ListDigraph::ArcMap<Price> costs(graph);
  for (const Amount excess : network.excess) supply.set(graph.addNode(), excess);
  for (const FlowArc& arc : network.arcs) {
    costs.set(graph.addArc(lemon::ListDigraph::nodeFromId(arc.from), lemon::ListDigraph::nodeFromId(arc.to)),
              arc.cost);
  }
  lemon::NetworkSimplex<lemon::ListDigraph, Amount, Price> simplex(graph);
  simplex.supplyMap(supply).costMap(costs).run();
  return simplex.totalCost();
}

TEST(MinCostFlow, CostsWhatLemonFinds) {
  for (int seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    Network network = random_network(1 + random.below(200), random);
    const Price expected = cost_by_network_simplex(network);
    const std::vector<Amount> flow = min_cost_flow(network.arcs, network.excess, Budget());
    Price cost = 0;
    for (std::size_t arc = 0; arc < flow.size(); ++arc) {
      ASSERT_GE(flow[arc], 0);
      cost += flow[arc] * network.arcs[arc].cost;
      network.excess[network.arcs[arc].from] -= flow[arc];
      network.excess[network.arcs[arc].to] += flow[arc];
    }
    ASSERT_EQ(network.excess, std::vector<Amount>(network.excess.size()));
    ASSERT_EQ(cost, expected);
  }
}

TEST(Simplex, SolvesFlowProblemsAsLemonDoes) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Network network = random_network(2 + random.below(40), random);
    LinearProgramme programme;
    for (const Amount excess : network.excess)
      programme.equations.push_back({.side = static_cast<double>(excess)});
    for (const FlowArc& arc : network.arcs) {
      const auto column = static_cast<Id>(programme.costs.size());
      programme.costs.push_back({static_cast<double>(arc.cost), 0});
      if (arc.from == arc.to) continue;
      programme.equations[arc.from].terms.push_back({column, 1});
      programme.equations[arc.to].terms.push_back({column, -1});
    }
    std::size_t work = kExactWork;
    const auto values = solve(programme, work, Budget());
    ASSERT_TRUE(values);
    double cost = 0;
    for (std::size_t column = 0; column < values->size(); ++column)
      cost += (*values)[column] * programme.costs[column][0];
    ASSERT_NEAR(cost, static_cast<double>(cost_by_network_simplex(network)), 1e-6);
  }
}

// The fewest of `sets` whose union is that of all, breadth first over unions.
std::size_t fewest_sets(const std::set<std::uint32_t>& sets) {
  std::uint32_t all = 0;
  for (const std::uint32_t set : sets) all |= set;
  std::size_t count = 0;
  for (std::set<std::uint32_t> unions{0}; !unions.contains(all); ++count) {
    for (const std::uint32_t before : std::set(unions)) {
      for (const std::uint32_t set : sets) unions.insert(before | set);
    }
  }
  return count;
}

TEST(LeastSetCover, IsTheLeastOrGivesATrueBound) {
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    std::set<std::uint32_t> masks;
    while (masks.size() < 14) masks.insert(random.below(1 << 12) & random.below(1 << 12));
    std::vector<std::vector<Id>> sets;
    for (const std::uint32_t mask : masks) {
      sets.emplace_back();
      for (std::uint32_t rest = mask; rest != 0; rest &= rest - 1)
        sets.back().push_back(std::countr_zero(rest));
    }
    const std::size_t least = fewest_sets(masks);
    const SetCover exact = least_set_cover(sets, 12, kExactWork);
    ASSERT_EQ(exact.chosen.size(), least);
    ASSERT_EQ(exact.lower_bound, least);
    ASSERT_LE(least_set_cover(sets, 12, 0).lower_bound, least);
  }
}

constexpr Id kDagColours = 12;

Graph random_dag(Random& random) {
  const Id nodes = 3 + random.below(8);
  Graph dag{.nodes = nodes, .start = nodes - 1, .end = 0, .palette = Palette(kDagColours)};
  for (Id arc = 0; arc < 3 * nodes; ++arc) {
    const Id from = arc + 1 < nodes ? arc + 1 : 1 + random.below(nodes - 1);
    dag.arcs.push_back({from, arc + 1 < nodes ? arc : random.below(from), arc, random.below(kDagColours), 1});
  }
  return dag;
}

std::uint32_t colours_on(const Graph& dag, const Path& path) {
  std::uint32_t colours = 0;
  Id at = dag.start;
  for (const Id arc : path) {
    EXPECT_EQ(std::exchange(at, dag.arcs[arc].to), dag.arcs[arc].from);
    colours |= 1U << dag.arcs[arc].paint;
  }
  EXPECT_EQ(at, dag.end);
  return colours;
}

std::set<std::uint32_t> colour_sets_from(const Graph& dag, Id node) {
  std::set<std::uint32_t> sets;
  if (node == dag.end) sets.insert(0);
  for (const Arc& arc : dag.arcs) {
    if (arc.from != node) continue;
    for (const std::uint32_t rest : colour_sets_from(dag, arc.to)) sets.insert(rest | 1U << arc.paint);
  }
  return sets;
}

TEST(ColourPaths, AreAllTheMaximalOnesAndTheGreedyOneHasTheRootOfTheBest) {
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Graph dag = random_dag(random);
    const std::set<std::uint32_t> all = colour_sets_from(dag, dag.start);
    std::multiset<std::uint32_t> maximal;
    int most = 0;
    for (const std::uint32_t set : all) {
      const auto larger = [set](std::uint32_t other) { return other != set && (other & set) == set; };
      if (std::none_of(all.begin(), all.end(), larger)) maximal.insert(set);
      most = std::max(most, std::popcount(set));
    }
    std::size_t work = kExactWork;
    const auto paths = maximal_paths(dag, Tally(dag), work);
    std::multiset<std::uint32_t> found;
    for (const Path& path : paths.value()) found.insert(colours_on(dag, path));
    ASSERT_EQ(found, maximal);
    ASSERT_GE(std::popcount(colours_on(dag, colourful_path(dag, Tally(dag), work).value())), std::sqrt(most));
  }
}

TEST(FewestRoutes, AreTheFewestAndGreedyOnesHaveATrueBound) {
  for (int seed = 0; seed < seed_count(200); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Graph dag = random_dag(random);
    const auto least = static_cast<Amount>(fewest_sets(colour_sets_from(dag, dag.start)));
    for (const std::size_t work : {kExactWork, std::size_t{0}}) {
      const Routes routes = fewest_routes(dag, random, Budget(), work);
      std::uint32_t shown = 0;
      for (const Path& path : routes.paths) shown |= colours_on(dag, path);
      ASSERT_EQ(std::popcount(shown), tally_of(dag).shown());
      ASSERT_LE(routes.lower_bound, least);
      ASSERT_TRUE(work == 0 || (std::ssize(routes.paths) == least && routes.lower_bound == least));
    }
  }
}

// The sequences of at most `length` edges that lead from `node` to the end.
std::set<std::string> endings_from(const Graph& graph, Id node, Id length) {
  std::set<std::string> endings;
  if (node == graph.end) endings.insert("");
  for (const Arc& arc : graph.arcs) {
    if (arc.from != node || length == 0) continue;
    for (const std::string& rest : endings_from(graph, arc.to, length - 1))
      endings.insert(std::to_string(arc.edge) + rest);
  }
  return endings;
}

TEST(Minimised, KeepsThePathsAndLeavesNoTwoNodesAlike) {
  constexpr Id kInner = 6;
  int shrunk = 0;
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    Graph graph{.nodes = kInner + 2,
                .start = kInner,
                .end = kInner + 1,
                .arcs = {{kInner, 0, 3}},
                .palette = Palette()};
    for (Id node = 0; node < kInner; ++node) {
      for (Id edge = 0; edge < 3; ++edge) {
        if (random.chance(0.8))
          graph.arcs.push_back({node, edge == 2 ? graph.end : random.below(kInner), edge});
      }
    }
    graph = trimmed(graph, connected_nodes(graph, Direction::kForward));
    const Graph least = minimised(graph);
    ASSERT_EQ(endings_from(least, least.start, kInner + 2), endings_from(graph, graph.start, kInner + 2));
    std::set<std::set<std::string>> kinds;
    for (Id node = 0; node < least.nodes; ++node) kinds.insert(endings_from(least, node, kInner + 2));
    ASSERT_EQ(kinds.size(), least.nodes);
    shrunk += least.nodes < graph.nodes ? 1 : 0;
  }
  EXPECT_GT(shrunk, 0);
}

}  // namespace
}  // namespace misstep::cover
