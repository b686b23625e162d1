#include "misstep/cover/cover.hpp"

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/cover/chart_cover.hpp"
#include "misstep/cover/flat_cover.hpp"
#include "misstep/cover/modules/guarded_cover.hpp"
#include "misstep/cover/modules/module_cover.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep {
namespace {

using cover::Goals;
using cover::Solution;

// A hierarchy this small is flattened as well, for the exact methods and for splitting long tests.
constexpr double kSmallFlatSize = 20'000;
constexpr double kSplitFlatSize = 500'000;

bool any_module(const Hierarchy& hierarchy, bool (Model::*has)() const) {
  return std::any_of(hierarchy.modules.begin(), hierarchy.modules.end(),
                     [&](const Hierarchy::Module& module) { return (module.model.*has)(); });
}

Solution cover_flattened(const Hierarchy& hierarchy, const Goals& goals, const CoverOptions& options,
                         const Budget& budget) {
  FlatModel flat = flatten(hierarchy);
  Solution solution = cover::cover_flat(flat.model, flat.origins, goals, options, budget);
  solution.model = std::move(flat.model);
  return solution;
}

Solution cover_with_memory(const Hierarchy& hierarchy, const Goals& goals, const CoverOptions& options,
                           const Budget& budget) {
  const bool flat = any_module(hierarchy, &Model::has_stack) || flat_size(hierarchy) <= kSmallFlatSize;
  Solution solution =
      (flat ? cover_flattened : cover::cover_guarded_modules)(hierarchy, goals, options, budget);
  const cover::Objective objective{options.reset_cost};
  if (!objective.better(solution.bound, solution.size)) return solution;
  solution.bound = objective.stronger(
      solution.bound, cover::unguarded_bound(hierarchy, goals, solution.fates, objective, budget));
  return solution;
}

Solution cover_hierarchy(const Hierarchy& hierarchy, const Goals& goals, const CoverOptions& options,
                         const Budget& budget) {
  if (any_module(hierarchy, &Model::has_stack) || any_module(hierarchy, &Model::has_variables))
    return cover_with_memory(hierarchy, goals, options, budget);
  const cover::Objective objective{options.reset_cost};
  Solution nested = cover::cover_modules(hierarchy, goals, options, budget);
  const double affordable = options.max_length ? kSplitFlatSize : kSmallFlatSize;
  if (!objective.better(nested.bound, nested.size) || flat_size(hierarchy) > affordable) return nested;
  try {
    Solution flat = cover_flattened(hierarchy, goals, options, budget);
    flat.bound = nested.bound = objective.stronger(flat.bound, nested.bound);
    if (objective.better(flat.size, nested.size)) return flat;
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): the tests that we have will do
  }
  return nested;
}

// In a chart, a state that no arrow leaves ends a test, though only others are marked as ends.
void end_at_dead_ends(Model& model) {
  if (std::ranges::none_of(model.nodes, &Model::Node::accepting)) return;
  const Outgoing outgoing(model);
  for (State state = 0; state < model.states.size(); ++state) {
    if (outgoing.of(state).empty()) model.nodes[state].accepting = true;
  }
}

void admit_cut_off(std::string ranges, Cover& cover) {
  if (ranges.empty()) return;
  cover.cut_off = std::move(ranges);
  for (Gap& gap : std::exchange(cover.uncoverable, {})) {
    gap.reason = Gap::Reason::kNotReached;
    cover.not_reached.push_back(std::move(gap));
  }
}

}  // namespace

Cover find_cover(Hierarchy hierarchy, const CoverOptions& options, const Budget& budget) {
  if (options.max_length == 0U) throw UsageError("the maximum length of a test is 0; it must be at least 1");
  if (Model& top = hierarchy.modules[0].model; hierarchy.size() == 1 && top.statechart) {
    if (cover::is_covered_by_arrows(top)) return cover::cover_chart(top, options, budget);
    top = with_modest_ranges(std::move(top));
    hierarchy.variables = top.variables;
    end_at_dead_ends(top);
  }
  std::vector<std::string> cut_off;
  for (const Hierarchy::Module& module : hierarchy.modules) {
    if (!module.model.cut_off.empty()) cut_off.push_back(module.model.cut_off);
  }
  if (options.flatten && hierarchy.size() > 1) hierarchy = single_module(flatten(hierarchy).model);
  const Goals goals(hierarchy, options.criterion);
  Cover result;
  if (hierarchy.size() > 1) {
    result = result_of(cover_hierarchy(hierarchy, goals, options, budget), goals, options);
  } else {
    Model& model = hierarchy.modules[0].model;
    result = result_of(cover::cover_flat(model, own_origins(model), goals, options, budget), goals, options);
    result.model = std::move(model);
  }
  admit_cut_off(join(cut_off, ", "), result);
  // A chart is a scenario to test even if there is no transition at all.
  if (result.goals == 0 && result.model.nodes[result.model.initial].chart != kNone) {
    result.tests.emplace_back();
    result.test_count = 1;
  }
  return result;
}

Cover find_cover(Model model, const CoverOptions& options, const Budget& budget) {
  return find_cover(model.has_modules() ? read_hierarchy(std::move(model)) : single_module(std::move(model)),
                    options, budget);
}

Run run_of(const Cover& cover, WordView test) {
  Run run;
  for (const Id index : test) {
    const Model::Edge& edge = cover.model.edges[index];
    if (edge.input == kNone) continue;
    run.inputs.push_back(edge.input);
    if (cover.model.has_outputs()) run.outputs.push_back(edge.output);
  }
  return run;
}

std::string goals_text(const Cover& cover) {
  const Criterion criterion = cover.options.criterion;
  if (criterion == Criterion::kConditions) return grouped(cover.goals) + " transitions and conditions";
  return counted(cover.goals, criterion == Criterion::kStates ? "state" : "transition");
}

}  // namespace misstep
