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

void Goals::add_conditions(Id edge, std::span<const Value> values, std::vector<Id>& met) const {
  for (Id atom = first_atoms_[edge]; atom < first_atoms_[edge + 1]; ++atom) {
    const Value value = atoms_[atom].evaluate(values);
    if (value != kUndefined) met.push_back(first_.back() + 2 * atom + static_cast<Id>(value));
  }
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

}  // namespace misstep::cover
