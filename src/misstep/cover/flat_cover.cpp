#include "misstep/cover/flat_cover.hpp"

#include <algorithm>
#include <utility>

#include "misstep/cover/planning/quotient.hpp"

namespace misstep::cover {
namespace {

// If so many configurations already give the fewest tests for all goals, no more are built.
constexpr std::size_t kFirstConfigurations = 100'000;

// The bound for the covered goals if guards are ignored. `whole`, if given, has all the edges that runs take.
Size drawn_bound(const Model& model, const GoalGraphBuilder& builder, const Solution& solution,
                 const Graph* whole, const Wishes& wishes, const Budget& budget) {
  Graph drawn = builder.drawn().graph;
  std::vector<Id> covered;
  for (Id goal = 0; goal < solution.fates.size(); ++goal)
    covered.push_back(solution.fates[goal] ? kNone : goal);
  recolour(drawn, covered, drawn.palette.colours());
  if (whole == nullptr) return flow_bound(drawn, 1, wishes, budget);

  std::vector<bool> taken(model.edges.size());
  for (const Arc& arc : whole->arcs) {
    if (arc.edge != kNone) taken[arc.edge] = true;
  }
  std::vector<bool> keep;
  for (const Arc& arc : drawn.arcs) keep.push_back(arc.edge == kNone || taken[arc.edge]);
  drawn = restricted(std::move(drawn), keep);
  const std::vector<bool> reached = connected_nodes(drawn, Direction::kForward);
  return flow_bound(trimmed(std::move(drawn), reached),
                    wishes.objective.reset_cost ? 1 : solution.bound.tests, wishes, budget);
}

Solution cover_explored(const Model& model, const GoalGraphBuilder& builder, const Explorer& explorer,
                        const Wishes& wishes, const Budget& budget) {
  GoalGraph painted = builder.explored(explorer);
  painted.graph = minimised(std::move(painted.graph));
  Solution solution = solve(painted, wishes, budget);
  solution.configurations = static_cast<Id>(explorer.skeleton().states.size());
  if (!explorer.whole()) admit_partial_search(solution);
  if (!wishes.objective.better(solution.bound, solution.size)) return solution;
  try {
    const Graph* const whole = explorer.whole() ? &painted.graph : nullptr;
    solution.bound = wishes.objective.stronger(solution.bound,
                                               drawn_bound(model, builder, solution, whole, wishes, budget));
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): the weaker bound stands
  }
  return solution;
}

std::ptrdiff_t gaps_in(const Solution& solution) {
  return std::count_if(solution.fates.begin(), solution.fates.end(),
                       [](Fate fate) { return fate.has_value(); });
}

}  // namespace

Solution solve(GoalGraph& painted, const Wishes& wishes, const Budget& budget) {
  const Graph& graph = painted.graph;
  Plan plan = plan_tests(graph, wishes, budget);
  Solution solution{
      .size = size_of(graph, plan.tests), .bound = plan.bound, .fates = std::move(painted.fates)};
  for (Path& test : plan.tests) {
    solution.inputs += length_of(graph, test);
    for (Id& step : test) step = graph.arcs[step].edge;
    std::erase(test, kNone);
  }
  solution.tests = std::move(plan.tests);
  return solution;
}

void admit_partial_search(Solution& solution) {
  solution.bound = {std::min<Amount>(solution.size.tests, 1), 0};
  for (Fate& fate : solution.fates) {
    if (fate) fate = Gap::Reason::kNotReached;
  }
}

Solution cover_flat(const Model& model, const Origins& origins, const Goals& goals,
                    const CoverOptions& options, const Budget& budget) {
  const Wishes wishes = wishes_of(options);
  const GoalGraphBuilder builder(model, origins, goals, wishes.max_length);
  if (!model.has_variables() && !model.has_stack()) {
    GoalGraph painted = builder.drawn();
    return solve(painted, wishes, budget);
  }

  Explorer explorer(model);
  const auto cover_up_to = [&](std::size_t configurations) {
    explorer.grow(configurations, budget.at_most(budget.seconds_left() / 8));
    return cover_explored(model, builder, explorer, wishes, budget);
  };
  Solution first = cover_up_to(std::min<std::size_t>(kFirstConfigurations, options.max_configurations));
  const bool settled = gaps_in(first) == 0 && first.size.tests == first.bound.tests;
  if (explorer.whole() || settled || first.configurations > options.max_configurations) return first;
  try {
    Solution second = cover_up_to(options.max_configurations);
    const bool progress = explorer.whole() || gaps_in(second) < gaps_in(first) ||
                          wishes.objective.better(second.size, first.size);
    return std::move(progress ? second : first);
  } catch (const OutOfBudget&) {
    return first;
  }
}

}  // namespace misstep::cover
