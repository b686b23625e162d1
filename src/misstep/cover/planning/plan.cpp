#include "misstep/cover/planning/plan.hpp"

#include <algorithm>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/cover/planning/exact.hpp"
#include "misstep/cover/planning/fewest_routes.hpp"
#include "misstep/cover/planning/postman.hpp"
#include "misstep/cover/planning/short_tests.hpp"
#include "misstep/cover/planning/tours.hpp"

namespace misstep::cover {
namespace {

// Effort goes by the size of the graph, never by the clock, so that the same call gives the same tests.
constexpr Id kPolishArcs = 400'000;  // a larger graph gets no flow that it can do without
constexpr Id kAttemptArcs = 30'000;
constexpr Id kMostAttempts = 16;
constexpr Id kMostRounds = 10;
constexpr int kMostPolishes = 4;

class Planner {
 public:
  Planner(const Graph& graph, const Wishes& wishes, const Budget& budget)
      : graph_(graph), wishes_(wishes), budget_(budget), random_(wishes.seed) {}

  Plan plan() {
    try {
      if (!solve_by_flow()) solve_by_routes();
      if (!fits()) shorten();
      if (!proved()) solve_exactly();
    } catch (const OutOfBudget&) {
      if (plan_.tests.empty() || !fits()) throw;
    }
    return std::move(plan_);
  }

 private:
  [[nodiscard]] bool better(const std::vector<Path>& a, const std::vector<Path>& b) const {
    return b.empty() || wishes_.objective.better(size_of(graph_, a), size_of(graph_, b));
  }
  [[nodiscard]] bool proved() const {
    return !plan_.tests.empty() && !wishes_.objective.better(plan_.bound, size_of(graph_, plan_.tests));
  }
  [[nodiscard]] bool fits() const {
    return !wishes_.max_length ||
           std::all_of(plan_.tests.begin(), plan_.tests.end(),
                       [this](const Path& test) { return length_of(graph_, test) <= *wishes_.max_length; });
  }
  [[nodiscard]] bool small() const { return graph_.size() <= kPolishArcs; }

  void offer(const std::vector<Path>& tests) {
    if (better(tests, plan_.tests)) plan_.tests = tests;
  }

  void raise_bound(Size bound) {
    plan_.bound = wishes_.objective.stronger(plan_.bound, bound);
    if (!wishes_.objective.reset_cost) fewest_ = std::max(fewest_, bound.tests);
  }

  void raise_fewest(Amount fewest) {
    if (fewest <= fewest_) return;
    raise_bound({fewest, 0});
    fewest_ = fewest;
    if (!has_flow_) return;
    raise_bound(circulate(graph_, sole_carriers(graph_), fewest, wishes_.objective, budget_).size);
  }

  bool solve_by_flow() {
    const std::vector<Amount> least = sole_carriers(graph_);
    has_flow_ = small() || 2 * std::count(least.begin(), least.end(), 1) >= tally_of(graph_).shown();
    if (!has_flow_) return false;
    Circulation circulation = circulate(graph_, least, 1, wishes_.objective, budget_);
    raise_bound(circulation.size);
    std::vector<Path> tests = paths_of(graph_, std::move(circulation));
    if (!covers(graph_, tests)) return false;
    plan_.tests = std::move(tests);
    return true;
  }

  void solve_by_routes() {
    const Condensation parts = condense(graph_);
    const Routes routes = fewest_routes(parts.dag, random_, budget_);
    raise_fewest(routes.lower_bound);
    const Id attempts = std::clamp(kAttemptArcs / graph_.size() / wishes_.haste, Id{1}, kMostAttempts);
    for (Id attempt = 0; attempt < attempts && !proved(); ++attempt) {
      auto tours = nearest_neighbour_tours(graph_, parts, routes.paths, random_, budget_);
      if (tours) polish(parts, std::move(*tours));
      if (!proved() && (small() || !tours)) polish(parts, patch_along(parts, routes.paths));
    }
  }

  std::vector<Path> patch(const Condensation& parts, std::vector<Id> carriers, std::vector<bool> joints) {
    Patching patching{pick_carriers(graph_, std::move(carriers), random_), std::move(joints),
                      std::min(kMostRounds, kPolishArcs / graph_.size())};
    return patched_tours(graph_, parts, std::move(patching), wishes_.objective, random_, budget_);
  }

  std::vector<Path> patch_along(const Condensation& parts, const std::vector<Path>& routes) {
    std::vector<bool> joints(graph_.size());
    std::vector<bool> entered(graph_.nodes);
    for (const Id step : arcs_in(parts.dag, routes)) {
      const Id arc = parts.dag.arcs[step].edge;
      if (arc != kNone) joints[arc] = entered[parts.component[graph_.arcs[arc].to]] = true;
    }
    std::vector<Id> carriers;
    for (Id index = 0; index < graph_.size(); ++index) {
      const Arc& arc = graph_.arcs[index];
      if (parts.inside(arc) && entered[parts.component[arc.to]]) joints[index] = true;
      if (joints[index]) carriers.push_back(index);
    }
    return patch(parts, std::move(carriers), std::move(joints));
  }

  // Keeps one arc of the tests for each colour, and finds the best ways between those.
  void polish(const Condensation& parts, std::vector<Path> tests) {
    offer(tests);
    for (int round = 0; round < kMostPolishes && small() && !proved(); ++round) {
      std::vector<Id> carriers = arcs_in(graph_, tests);
      std::vector<bool> joints(graph_.size());
      for (const Id arc : carriers) joints[arc] = true;
      std::vector<Path> patched = patch(parts, std::move(carriers), std::move(joints));
      if (!better(patched, tests)) return;
      tests = std::move(patched);
      offer(tests);
      if (graph_.size() > kAttemptArcs) return;
    }
  }

  void shorten() {
    plan_.tests = short_tests(graph_, plan_.tests, wishes_, random_, budget_);
    if (has_flow_) raise_fewest(fewest_short_tests(graph_, fewest_, *wishes_.max_length, budget_));
  }

  void solve_exactly() {
    auto best = best_tests(graph_, plan_.tests, fewest_, wishes_, budget_);
    if (!best) return;
    plan_.tests = std::move(*best);
    plan_.bound = size_of(graph_, plan_.tests);
  }

  const Graph& graph_;
  const Wishes& wishes_;
  const Budget& budget_;
  Random random_;
  Plan plan_{.bound = {1, 0}};
  Amount fewest_ = 1;
  bool has_flow_ = false;
};

}  // namespace

Plan plan_tests(const Graph& graph, const Wishes& wishes, const Budget& budget) {
  if (tally_of(graph).shown() == 0) return {};
  return Planner(graph, wishes, budget).plan();
}

Size flow_bound(const Graph& graph, Amount fewest, const Wishes& wishes, const Budget& budget) {
  if (wishes.max_length) fewest = fewest_short_tests(graph, fewest, *wishes.max_length, budget);
  return circulate(graph, sole_carriers(graph), fewest, wishes.objective, budget).size;
}

}  // namespace misstep::cover
