// The figures of docs/benchmarks/cover.md.
// Usage: bench_cover walk MODEL... | scale | flow | greedy | nested

#include <fmt/core.h>
#include <lemon/list_graph.h>
#include <lemon/network_simplex.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <functional>
#include <map>

#include "misstep/cover/planning/fewest_routes.hpp"
#include "misstep/cover/planning/quotient.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/model/hierarchy.hpp"
#include "misstep/report/plans/cover_report.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {
namespace {

double cpu_seconds(const std::function<void()>& action, int times = 1) {
  double least = Budget::kForever;
  for (; times > 0; --times) {
    const std::clock_t start = std::clock();
    action();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

constexpr std::uint64_t kLongestWalk = 10'000'000;

// GraphWalker's random(edge_coverage(100)): any enabled edge is as likely as another. It would stop at a dead
// end; this starts again for free.
std::uint64_t random_walk(const Stepper& stepper, std::size_t edges, std::uint64_t seed) {
  Random random(seed);
  std::vector<bool> taken(stepper.model().edges.size());
  std::uint64_t steps = 0;
  Word enabled;
  Values after;
  for (Configuration now = stepper.start(); edges > 0 && steps < kLongestWalk;) {
    enabled.clear();
    for (const Id edge : stepper.outgoing().of(now.state)) {
      if (stepper.step_values(edge, now.values, after)) enabled.push_back(edge);
    }
    if (enabled.empty()) {
      now = stepper.start();
      continue;
    }
    const Id edge = enabled[random.below(enabled.size())];
    stepper.take(now, edge);
    ++steps;
    if (!taken[edge]) --edges;
    taken[edge] = true;
  }
  return steps;
}

void beside_random_walks(const std::vector<std::string>& files) {
  constexpr std::size_t kWalks = 11;
  fmt::print(
      "| Model | Edges | Steps | Proved least | Walk, median | Walk, best | Unfinished | Median / ours "
      "|\n|---|---|---|---|---|---|---|---|\n");
  for (const std::string& file : files) {
    const Cover cover = find_cover(read_model(file), {});
    std::size_t steps = 0;
    for (const Word& test : cover.tests) steps += test.size();
    const Stepper stepper(cover.model);
    const std::size_t edges = cover.goals - cover.uncoverable.size() - cover.not_reached.size();
    std::vector<std::uint64_t> walks;
    while (walks.size() < kWalks) walks.push_back(random_walk(stepper, edges, walks.size()));
    std::sort(walks.begin(), walks.end());
    const auto unfinished = static_cast<std::size_t>(std::count(walks.begin(), walks.end(), kLongestWalk));
    const std::uint64_t median = walks[(kWalks - unfinished) / 2];
    fmt::print("| {} | {} | {} | {} | {} | {} | {} of {} | {:.1f} |\n",
               std::filesystem::path(file).filename().string(), edges, steps, cover.optimal ? "yes" : "no",
               median, walks[0], unfinished, kWalks,
               static_cast<double>(median) / static_cast<double>(steps));
  }
}

// A path through all states, and three more edges for each: to any state, or to one at most 20 further on.
std::vector<cover::FlowArc> random_arcs(Id edges, const std::string& family) {
  Random random(1);
  const Id states = edges / 4;
  std::vector<cover::FlowArc> arcs;
  for (Id edge = 0; edge < edges; ++edge) {
    const Id from = edge < states ? edge : random.below(states);
    const Id to = edge < states         ? from + 1
                  : family == "forward" ? from + random.below(21)
                                        : random.below(states);
    arcs.push_back({from, std::min(to, states - 1), family == "priced" ? 1 + random.below(100) : 1});
  }
  return arcs;
}

double seconds_to_cover(Id edges, const std::string& family) {
  std::string text = "digraph {\n__start -> s0\n";
  Id number = 0;
  for (const auto& [from, to, cost] : random_arcs(edges, family))
    text += fmt::format("s{} -> s{} [label=e{}, cost={}]\n", from, to, number++, cost);
  text += "}\n";
  return cpu_seconds(
      [&] { write_tests_jsonl(find_cover(parse_model(text, "large.dot"), {}), [](std::string_view) {}); }, 2);
}

void at_scale() {
  fmt::print("| Graph | 100,000 edges | 1,000,000 edges | Ratio |\n|---|---|---|---|\n");
  for (const std::string family : {"random", "priced", "forward"}) {
    const double small = seconds_to_cover(100'000, family);
    const double large = seconds_to_cover(1'000'000, family);
    fmt::print("| {} | {:.2f} s | {:.2f} s | {:.1f} |\n", family, small, large, large / small);
  }
}

void beside_lemon() {
  constexpr Id kEdges = 200'000;
  fmt::print("| Graph | misstep | LEMON | LEMON / ours |\n|---|---|---|---|\n");
  for (const std::string family : {"random", "priced", "forward"}) {
    std::vector<cover::FlowArc> arcs = random_arcs(kEdges, family);
    std::vector<cover::Amount> excess(kEdges / 4);
    for (const cover::FlowArc& arc : arcs) {
      --excess[arc.from];
      ++excess[arc.to];
    }
    arcs.push_back({kEdges / 4 - 1, 0, 100 * kEdges});
    const double ours = cpu_seconds([&] { (void)cover::min_cost_flow(arcs, excess, Budget()); });
    using Digraph = lemon::ListDigraph;
    Digraph graph;
    Digraph::NodeMap<cover::Amount> supply(graph);
    Digraph::ArcMap<cover::Price> costs(graph);
    for (const cover::Amount amount : excess) supply.set(graph.addNode(), amount);
    for (const auto& [from, to, cost] : arcs)
      costs.set(graph.addArc(Digraph::nodeFromId(from), Digraph::nodeFromId(to)), cost);
    const double theirs = cpu_seconds([&] {
      lemon::NetworkSimplex<Digraph, cover::Amount, cover::Price>(graph)
          .supplyMap(supply)
          .costMap(costs)
          .run();
    });
    fmt::print("| {} | {:.2f} s | {:.2f} s | {:.1f} |\n", family, ours, theirs, theirs / ours);
  }
}

// Layers of nodes, each with three arcs of random colours into the next layer.
cover::Graph layered_graph(Id layers, Id colours, Random& random) {
  constexpr Id kWidth = 6;
  cover::Graph dag{.nodes = layers * kWidth + 2,
                   .start = layers * kWidth + 1,
                   .end = 0,
                   .palette = cover::Palette(colours)};
  for (Id node = 1; node <= layers * kWidth; ++node) {
    const Id layer = (node - 1) / kWidth;
    if (layer == 0) dag.arcs.push_back({node, dag.end});
    if (layer + 1 == layers) dag.arcs.push_back({dag.start, node});
    for (Id arc = 0; layer > 0 && arc < 3; ++arc) {
      const Id to = arc == 0 ? node - kWidth : 1 + (layer - 1) * kWidth + random.below(kWidth);
      dag.arcs.push_back({node, to, kNone, random.below(colours), 1});
    }
  }
  return dag;
}

void greedy_beside_exact() {
  constexpr int kGraphs = 30;
  fmt::print(
      "| Layers | Colours | Solved exactly | Exact, mean | Greedy, mean | Greedy is least | Worst ratio "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const auto& [layers, colours] : {std::pair<Id, Id>{5, 12}, {5, 24}, {7, 16}, {7, 24}, {6, 40}}) {
    double exact_sum = 0;
    double greedy_sum = 0;
    double worst = 1;
    int solved = 0;
    int same = 0;
    for (int seed = 0; seed < kGraphs; ++seed) {
      Random random(seed);
      const cover::Graph dag = layered_graph(layers, colours, random);
      const cover::Routes exact = cover::fewest_routes(dag, random, Budget());
      if (std::ssize(exact.paths) != exact.lower_bound) continue;
      const auto least = static_cast<double>(exact.lower_bound);
      const auto greedy = static_cast<double>(cover::fewest_routes(dag, random, Budget(), 0).paths.size());
      ++solved;
      same += greedy == least ? 1 : 0;
      exact_sum += least;
      greedy_sum += greedy;
      worst = std::max(worst, greedy / least);
    }
    fmt::print("| {} | {} | {} of {} | {:.2f} | {:.2f} | {} | {:.2f} |\n", layers, colours, solved, kGraphs,
               exact_sum / solved, greedy_sum / solved, same, worst);
  }
}

// Each module is a choice between branches. One calls the next module, and each other any deeper one, or
// none.
Hierarchy random_levels(Id depth, Random& random) {
  Hierarchy hierarchy;
  for (Id level = 0; level < depth; ++level) {
    Model model{.kind = Model::Kind::kAcceptor};
    const State first = model.add_state("first");
    const State last = model.add_state("last");
    model.nodes[last].accepting = true;
    std::vector<Id> inner(2, kNone);
    for (Id branch = 0, branches = 2 + random.below(3); branch < branches; ++branch) {
      const State state = model.add_state(fmt::format("b{}", branch));
      inner.push_back(level == 0           ? kNone
                      : branch == 0        ? level - 1
                      : random.chance(0.7) ? random.below(level)
                                           : kNone);
      model.edges.push_back({first, state, model.inputs.add(fmt::format("in{}", branch))});
      model.edges.push_back({state, last, model.inputs.add("out")});
    }
    hierarchy.modules.push_back({std::move(model), std::move(inner)});
  }
  return hierarchy;
}

void nested() {
  constexpr int kHierarchies = 10;
  fmt::print(
      "| Levels | Tests, mean | Lower bound, mean | Proved optimal | Time, mean |\n|---|---|---|---|---|\n");
  for (const Id depth : {10, 40, 400}) {
    double tests = 0;
    double bound = 0;
    int optimal = 0;
    const double seconds = cpu_seconds([&] {
      for (int seed = 0; seed < kHierarchies; ++seed) {
        Random random(seed);
        const Cover cover = find_cover(random_levels(depth, random), {});
        tests += static_cast<double>(cover.test_count);
        bound += static_cast<double>(cover.least_tests);
        optimal += cover.optimal ? 1 : 0;
      }
    });
    fmt::print("| {} | {:.1f} | {:.1f} | {} of {} | {:.3f} s |\n", depth, tests / kHierarchies,
               bound / kHierarchies, optimal, kHierarchies, seconds / kHierarchies);
  }
}

}  // namespace
}  // namespace misstep

int main(int count, char** words) {
  using namespace misstep;
  const std::map<std::string, std::function<void()>> tables{
      {"walk", [&] { beside_random_walks({words + 2, words + count}); }},
      {"scale", at_scale},
      {"flow", beside_lemon},
      {"greedy", greedy_beside_exact},
      {"nested", nested}};
  if (count < 2 || !tables.contains(words[1])) {
    fmt::print(stderr, "usage: bench_cover walk MODEL... | scale | flow | greedy | nested\n");
    return 2;
  }
  tables.at(words[1])();
}
