#include "misstep/cover/modules/module_cover.hpp"

#include <algorithm>
#include <utility>

#include "misstep/cover/planning/relaxation.hpp"
#include "misstep/cover/planning/walks.hpp"

namespace misstep::cover {
namespace {

// Flows through states alone could fall apart, so a module's states are covered by the arcs of its own tests.
BySite<Amount> required_arcs(std::span<const ModuleGraph> modules, const CoverOptions& options,
                             const Budget& budget) {
  BySite<Amount> least;
  for (const ModuleGraph& module : modules) {
    least.push_back(sole_carriers(module.graph));
    if (options.criterion != Criterion::kStates) continue;
    const Wishes wishes{.objective = {module.callers.empty() ? options.reset_cost : std::nullopt},
                        .seed = options.seed,
                        .haste = static_cast<Id>(modules.size())};
    for (const Path& test : plan_tests(module.graph, wishes, budget).tests) {
      for (const Id arc : test) least.back()[arc] = 1;
    }
  }
  return least;
}

// Whether the tests would be over the length on average, so that there is no point in writing them out.
bool far_too_long(const ModuleFlows& flows, const CoverOptions& options) {
  return options.max_length && flows.inputs > kMaxSteps / 100 &&
         flows.inputs / flows.size.tests > *options.max_length;
}

void shorten(std::span<const ModuleGraph> modules, const Goals& goals, Amount max_length,
             const Budget& budget, std::vector<Walk>& walks, Solution& solution) {
  const std::vector<Site> too_far = shorten_walks(modules, walks, max_length, budget);
  for (const auto [module, arc] : too_far) {
    solution.fates[goals.of(module, modules[module].graph.arcs[arc].paint)] = Gap::Reason::kTooLong;
  }
  if (!too_far.empty()) solution.bound = {walks.empty() ? 0 : 1, 0};
  solution.size = {std::ssize(walks), 0};
  solution.inputs = 0;
  for (const Walk& walk : walks) {
    const auto [cost, inputs] = measure(modules, walk);
    solution.size.cost += cost;
    solution.inputs += inputs;
  }
}

}  // namespace

Solution cover_modules(const Hierarchy& hierarchy, const Goals& goals, const CoverOptions& options,
                       const Budget& budget) {
  auto [modules, fates] = module_graphs(hierarchy, goals);
  Solution solution{.fates = std::move(fates)};
  Unfolding unfolding(hierarchy);
  if (std::find(solution.fates.begin(), solution.fates.end(), std::nullopt) != solution.fates.end()) {
    const ModuleFlows flows =
        module_flows(modules, required_arcs(modules, options, budget), {options.reset_cost}, budget);
    solution.size = flows.size;
    solution.inputs = flows.inputs;
    solution.bound = flows.bound;
    std::vector<Walk> walks;
    if ((options.max_length || !options.count_only) && !far_too_long(flows, options)) {
      walks = walks_of(modules, flows, budget);
    }
    if (options.max_length) shorten(modules, goals, *options.max_length, budget, walks, solution);
    for (const Walk& walk : walks) solution.tests.push_back(unfold(modules, walk, unfolding));
  }
  solution.model = std::move(unfolding).take().model;
  return solution;
}

Size unguarded_bound(const Hierarchy& hierarchy, const Goals& goals, std::span<const Fate> fates,
                     const Objective& objective, const Budget& budget) {
  std::vector<ModuleGraph> modules = module_graphs(hierarchy, goals).modules;
  BySite<Amount> least;
  for (Id module = 0; module < modules.size(); ++module) {
    for (Arc& arc : modules[module].graph.arcs) {
      if (arc.paint != kNone && fates[goals.of(module, arc.paint)]) arc.paint = kNone;
    }
    least.push_back(sole_carriers(modules[module].graph));
  }
  std::size_t work = kRelaxationWork;
  const std::optional<Relaxation> relaxation = relax(modules, least, 1, objective, work, budget);
  return relaxation ? relaxation->bound(objective) : Size{1, 0};
}

}  // namespace misstep::cover
