#include "misstep/cover/goals.hpp"

#include <algorithm>
#include <utility>

namespace misstep::cover {
namespace {

// The range that holds `number`, among those that begin at `firsts`.
Id range_of(const std::vector<Id>& firsts, Id number) {
  return static_cast<Id>(std::upper_bound(firsts.begin(), firsts.end(), number) - firsts.begin() - 1);
}

}  // namespace

Goals::Goals(const Hierarchy& hierarchy, Criterion criterion) : hierarchy_(hierarchy), criterion_(criterion) {
  for (const Hierarchy::Module& module : hierarchy.modules) {
    const Model& model = module.model;
    first_.push_back(first_.back() + static_cast<Id>(criterion == Criterion::kStates ? model.nodes.size()
                                                                                     : model.edges.size()));
  }
  if (criterion != Criterion::kConditions) return;
  const Model& top = hierarchy[hierarchy.top()];
  const Variables variables = parse_variables(hierarchy.variables, {top.file, top.variables_line});
  for (const Hierarchy::Module& module : hierarchy.modules) {
    for (const Model::Edge& edge : module.model.edges) {
      if (edge.guard != kNone) {
        const Expression guard =
            parse_guard(module.model.texts[edge.guard], variables, module.model.where(edge));
        for (Expression& atom : guard.atoms()) atoms_.push_back(std::move(atom));
      }
      first_atoms_.push_back(static_cast<Id>(atoms_.size()));
    }
  }
}

void Goals::add_conditions(Id edge, std::span<const Value> values, Way way, std::vector<Id>& met) const {
  for (Id atom = first_atoms_[edge]; atom < first_atoms_[edge + 1]; ++atom) {
    const Value value = atoms_[atom].evaluate(values);
    if (value != kUndefined) met.push_back(kWays * (first_.back() + 2 * atom + static_cast<Id>(value)) + way);
  }
}

bool Goals::is_condition_of_superstate(Id goal) const {
  if (goal < first_.back()) return false;
  const Id edge = range_of(first_atoms_, (goal - first_.back()) / 2);
  const Id module = range_of(first_, edge);
  return hierarchy_.modules[module].inner[hierarchy_[module].edges[edge - first_[module]].from] != kNone;
}

Gap Goals::gap(Id goal, Gap::Reason reason) const {
  if (goal >= first_.back()) {
    const Id atom = (goal - first_.back()) / 2;
    Gap condition = gap(range_of(first_atoms_, atom), reason);
    condition.condition = atoms_[atom].text;
    condition.value = (goal - first_.back()) % 2 == 1;
    return condition;
  }
  const Id module = range_of(first_, goal);
  const Id index = goal - first_[module];
  const Model& model = hierarchy_[module];
  if (criterion_ == Criterion::kStates) return {model.where(index), reason, model.states[index]};
  const Model::Edge& edge = model.edges[index];
  Gap transition{model.where(edge), reason, model.states[edge.from], model.states[edge.to]};
  if (edge.input != kNone) transition.input = model.inputs[edge.input];
  return transition;
}

Wishes wishes_of(const CoverOptions& options) {
  return {{options.reset_cost}, options.max_length, options.seed};
}

Cover result_of(Solution solution, const std::function<Gap(Id goal, Gap::Reason)>& gap,
                const CoverOptions& options) {
  const Objective objective{options.reset_cost};
  Cover result{.model = std::move(solution.model),
               .tests = std::move(solution.tests),
               .options = options,
               .test_count = static_cast<std::uint64_t>(solution.size.tests),
               .inputs = static_cast<std::uint64_t>(solution.inputs),
               .step_cost = static_cast<std::uint64_t>(solution.size.cost),
               .goals = solution.fates.size(),
               .configurations = solution.configurations,
               .optimal = !objective.better(solution.bound, solution.size),
               .least_tests = static_cast<std::uint64_t>(options.reset_cost ? 0 : solution.bound.tests),
               .least_cost = static_cast<double>(objective.total(solution.bound))};
  for (Id goal = 0; goal < solution.fates.size(); ++goal) {
    const Fate fate = solution.fates[goal];
    if (!fate) continue;
    (*fate == Gap::Reason::kNotReached ? result.not_reached : result.uncoverable).push_back(gap(goal, *fate));
  }
  return result;
}

Cover result_of(Solution solution, const Goals& goals, const CoverOptions& options) {
  return result_of(
      std::move(solution), [&](Id goal, Gap::Reason reason) { return goals.gap(goal, reason); }, options);
}

}  // namespace misstep::cover
