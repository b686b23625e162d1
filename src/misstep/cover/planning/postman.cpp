#include "misstep/cover/planning/postman.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cover {
namespace {

// In half units. With whole costs, each further test saves a whole amount, so any fraction of a reset's cost
// acts as one half; and adding a half to a whole one only breaks ties, towards fewer tests.
Price reset_price(const Objective& objective, Price all_arcs) {
  const double price = objective.reset_cost.value_or(Budget::kForever);
  return 2 * (price < static_cast<double>(all_arcs) ? static_cast<Price>(price) : all_arcs) + 1;
}

}  // namespace

Amount plus_times(Amount sum, Amount count, Amount each) {
  if (static_cast<__int128_t>(count) * each + sum > kMaxTotal) {
    throw NoVerdict(
        fmt::format("the steps or costs of the tests add up to more than {}", grouped(kMaxTotal)));
  }
  return sum + count * each;
}

void check_steps(Amount steps) {
  if (steps <= kMaxSteps) return;
  throw NoVerdict(fmt::format("the tests are too long to write out: they pass over {} states and transitions",
                              grouped(kMaxSteps)));
}

Circulation circulate(const Graph& graph, std::span<const Amount> least, Amount least_tests,
                      const Objective& objective, const Budget& budget) {
  std::vector<FlowArc> network;
  network.reserve(graph.size() + 1);
  std::vector<Amount> excess(graph.nodes);
  Price all_arcs = 0;
  for (Id index = 0; index < graph.size(); ++index) {
    const Arc& arc = graph.arcs[index];
    network.push_back({arc.from, arc.to, 2 * arc.cost});
    excess[arc.from] -= least[index];
    excess[arc.to] += least[index];
    all_arcs = plus_times(all_arcs, 1, arc.cost);
  }
  network.push_back({graph.end, graph.start, reset_price(objective, all_arcs)});
  excess[graph.end] -= least_tests;
  excess[graph.start] += least_tests;

  Circulation result{.uses = min_cost_flow(network, std::move(excess), budget)};
  result.size.tests = least_tests + result.uses.back();
  result.uses.pop_back();
  for (Id arc = 0; arc < graph.size(); ++arc) {
    result.uses[arc] += least[arc];
    result.size.cost = plus_times(result.size.cost, result.uses[arc], graph.arcs[arc].cost);
  }
  return result;
}

std::vector<Path> paths_of(const Graph& graph, Circulation circulation) {
  struct Exit {
    Id arc = kNone;  // `kNone` for the reset
    Id to = kNone;
    Id uses = 0;
  };
  Amount steps = 0;
  for (const Amount uses : circulation.uses) steps = plus_times(steps, 1, uses);
  check_steps(steps);

  // The exits of a node stand together, and end with one that has no uses.
  const Adjacency leaving(graph, Direction::kForward);
  std::vector<Exit> exits;
  std::vector<Id> next;
  for (Id node = 0; node < graph.nodes; ++node) {
    next.push_back(static_cast<Id>(exits.size()));
    for (const Id arc : leaving.of(node)) {
      const auto uses = static_cast<Id>(circulation.uses[arc]);
      if (uses > 0) exits.push_back({arc, graph.arcs[arc].to, uses});
    }
    if (node == graph.end) exits.push_back({kNone, graph.start, static_cast<Id>(circulation.size.tests)});
    exits.emplace_back();
  }

  // The tour starts with a reset, and comes off the stack backwards.
  std::vector<Path> paths(1);
  std::vector<std::pair<Id, Id>> open;
  for (Id node = graph.end; exits[next[node]].uses > 0 || !open.empty();) {
    Exit& exit = exits[next[node]];
    if (exit.uses > 0) {
      open.emplace_back(exit.arc, node);
      if (--exit.uses == 0) ++next[node];
      node = exit.to;
      continue;
    }
    if (open.back().first == kNone) {
      paths.emplace_back();
    } else {
      paths.back().push_back(open.back().first);
    }
    node = open.back().second;
    open.pop_back();
  }
  paths.pop_back();
  for (Path& path : paths) std::reverse(path.begin(), path.end());
  std::reverse(paths.begin(), paths.end());
  return paths;
}

std::vector<Amount> sole_carriers(const Graph& graph) {
  const Tally carriers = tally_of(graph);
  std::vector<Amount> least(graph.size());
  for (Id arc = 0; arc < graph.size(); ++arc) {
    for (const Id colour : graph.colours(arc)) {
      if (carriers.count(colour) == 1) least[arc] = 1;
    }
  }
  return least;
}

}  // namespace misstep::cover
