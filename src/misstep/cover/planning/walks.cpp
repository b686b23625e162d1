#include "misstep/cover/planning/walks.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "misstep/cover/planning/dijkstra.hpp"

namespace misstep::cover {
namespace {

using NextPass = std::function<Path(Id module)>;

// Recurses as deep as modules are nested, which the reader limits.
void add_pass(std::span<const ModuleGraph> modules, Id module, const NextPass& next_pass, Walk& walk) {
  for (const Id arc : next_pass(module)) {
    walk.push_back({module, arc});
    if (modules[module].callees[arc] != kNone)
      add_pass(modules, modules[module].callees[arc], next_pass, walk);
  }
  check_steps(std::ssize(walk));
}

Walk walk_by(std::span<const ModuleGraph> modules, const NextPass& next_pass) {
  Walk walk;
  add_pass(modules, static_cast<Id>(modules.size() - 1), next_pass, walk);
  return walk;
}

// The shortest walk through any arc: the shortest pass through it, inside the shortest walk through a call.
class ShortestWalks {
 public:
  explicit ShortestWalks(std::span<const ModuleGraph> modules)
      : modules_(modules), around_(modules.size()), best_callers_(modules.size()) {
    for (const ModuleGraph& module : modules) paths_.emplace_back(module.graph);
    for (std::size_t index = modules.size(); index-- > 0;) {
      const std::vector<Site>& callers = modules[index].callers;
      if (callers.empty()) continue;
      const Site best = best_callers_[index] =
          *std::min_element(callers.begin(), callers.end(),
                            [this](Site a, Site b) { return length_through(a) < length_through(b); });
      around_[index] = plus_times(length_through(best), -1, modules[best.module].graph.arcs[best.arc].length);
    }
  }

  [[nodiscard]] Amount length_through(Site site) const {
    return around_[site.module] + paths_[site.module].length_through(site.arc);
  }

  [[nodiscard]] Walk through(Site site) const {
    std::vector<Id> wanted(modules_.size(), kNone);
    for (; site.module != kNone; site = best_callers_[site.module]) wanted[site.module] = site.arc;
    return walk_by(modules_, [&](Id module) {
      const Id arc = std::exchange(wanted[module], kNone);
      return arc != kNone ? paths_[module].through(arc)
                          : paths_[module].from_start().path(modules_[module].graph.end);
    });
  }

 private:
  std::span<const ModuleGraph> modules_;
  std::vector<ShortestPaths> paths_;
  std::vector<Amount> around_;  // by module: the fewest inputs of a walk outside one pass
  std::vector<Site> best_callers_;
};

}  // namespace

std::vector<Walk> walks_of(std::span<const ModuleGraph> modules, const ModuleFlows& flows,
                           const Budget& budget) {
  Amount steps = 0;
  for (const Circulation& circulation : flows.modules) {
    for (const Amount uses : circulation.uses) check_steps(steps += uses);
  }
  std::vector<std::vector<Path>> passes(modules.size());
  for (std::size_t module = 0; module < modules.size(); ++module) {
    if (modules[module].used()) passes[module] = paths_of(modules[module].graph, flows.modules[module]);
  }
  std::vector<std::size_t> taken(modules.size());
  std::vector<Walk> walks;
  while (walks.size() < passes.back().size()) {
    budget.check();
    walks.push_back(walk_by(modules, [&](Id module) { return std::move(passes[module][taken[module]++]); }));
  }
  return walks;
}

std::vector<Site> shorten_walks(std::span<const ModuleGraph> modules, std::vector<Walk>& walks,
                                Amount max_length, const Budget& budget) {
  std::erase_if(walks, [&](const Walk& walk) { return measure(modules, walk).second > max_length; });
  BySite<bool> taken;
  std::vector<Site> coloured;
  for (Id module = 0; module < modules.size(); ++module) {
    const Graph& graph = modules[module].graph;
    taken.emplace_back(graph.size());
    for (Id arc = 0; arc < graph.size(); ++arc) {
      if (graph.arcs[arc].paint != kNone) coloured.push_back({module, arc});
    }
  }
  Amount steps = 0;
  const auto take = [&](const Walk& walk) {
    check_steps(steps += std::ssize(walk));
    for (const Site site : walk) taken[site.module][site.arc] = true;
  };
  std::for_each(walks.begin(), walks.end(), take);

  const ShortestWalks shortest(modules);
  std::stable_sort(coloured.begin(), coloured.end(),
                   [&](Site a, Site b) { return shortest.length_through(a) > shortest.length_through(b); });
  std::vector<Site> too_far;
  for (const Site site : coloured) {
    budget.check();
    if (shortest.length_through(site) > max_length) {
      too_far.push_back(site);
    } else if (!taken[site.module][site.arc]) {
      take(walks.emplace_back(shortest.through(site)));
    }
  }
  return too_far;
}

std::pair<Price, Amount> measure(std::span<const ModuleGraph> modules, const Walk& walk) {
  Price cost = 0;
  Amount inputs = 0;
  for (const auto [module, arc] : walk) {
    if (modules[module].callees[arc] != kNone) continue;
    cost += modules[module].graph.arcs[arc].cost;
    inputs += modules[module].graph.arcs[arc].length;
  }
  return {cost, inputs};
}

Word unfold(std::span<const ModuleGraph> modules, const Walk& walk, Unfolding& unfolding) {
  Word edges;
  State at = unfolding.model().initial;
  std::vector<Id> around{kNone};
  for (const auto [module, index] : walk) {
    const Arc& arc = modules[module].graph.arcs[index];
    if (modules[module].callees[index] != kNone) {
      around.push_back(unfolding.place(around.back(), arc.edge));
    } else if (arc.edge != kNone) {
      edges.push_back(unfolding.edge(around.back(), arc.edge, at));
      at = unfolding.model().edges[edges.back()].to;
    } else if (arc.to == modules[module].graph.end) {
      around.pop_back();
    }
  }
  return edges;
}

}  // namespace misstep::cover
