#include "misstep/explain/by_label/deepening.hpp"

#include <algorithm>
#include <tuple>

#include "misstep/explain/ties.hpp"

namespace misstep {
namespace {

/// What making and remembering a plan costs, in steps.
constexpr std::uint64_t kStepsPerPlan = 40;
/// Bounds the depth of recursion.
constexpr std::size_t kMaxEdits = 1000;

Word key_of(const Plan& plan) {
  Word key;
  for (const auto& [point, op, event] : plan) key.insert(key.end(), {4 * point + static_cast<Id>(op), event});
  return key;
}

}  // namespace

Deepening::Deepening(const LabelledProgram& program, PlanChecker& checker, Id events, const EditRules& rules)
    : program_(program),
      checker_(checker),
      events_(events),
      rules_(rules),
      success_{program.runs.size(), 0} {}

Deepening::Failure Deepening::reach_of(const Plan& plan) {
  overhead_ += kStepsPerPlan + 4 * plan.size();
  if (checker_.steps() + overhead_ > last_step_ || plan.size() > kMaxEdits)
    throw OutOfBudget("the effort is spent");
  checker_.adopt(plan);
  return checker_.first_failure().value_or(success_);
}

/// Collects the plans that add exactly `bound` to the cost of `from`, and reach `goal`.
void Deepening::search_level(const Plan& from, std::uint64_t bound, Failure goal) {
  goal_ = goal;
  bound_ = bound;
  next_bound_.reset();
  tried_ = {};
  found_.clear();
  descend(from, 0);
}

void Deepening::descend(const Plan& plan, std::uint64_t cost) {
  const Failure reach = reach_of(plan);
  if (reach >= goal_) {
    if (cost == bound_) found_.push_back({plan, reach});
    return;
  }
  std::vector<PointOp> affordable;
  for (const PointOp op :
       {PointOp::kInsertAfter, PointOp::kInsertBefore, PointOp::kSubstitute, PointOp::kDelete}) {
    const std::optional<Cost> price = rules_.price(plain_op(op));
    if (price && cost + *price <= bound_) affordable.push_back(op);
    if (price && cost + *price > bound_)
      next_bound_ = std::min(next_bound_.value_or(cost + *price), cost + *price);
  }
  if (affordable.empty()) return;
  const Word& run = program_.runs[reach.run];
  std::vector<bool> passed(program_.points.size());
  for (std::size_t at = std::min(reach.at + 1, run.size()); at-- > 0;) {
    if (passed[run[at]] || program_.points[run[at]].label == kNone) continue;
    passed[run[at]] = true;
    for (const PointOp op : affordable) branch(plan, cost + *rules_.price(plain_op(op)), run[at], op);
  }
}

void Deepening::branch(const Plan& plan, std::uint64_t cost, Id point, PointOp op) {
  const auto place = [](const PointEdit& edit) { return std::pair(edit.point, edit.op); };
  const bool inserts = plain_op(op) == EditOp::kInsert;
  const auto first =
      std::ranges::lower_bound(plan, std::pair(point, inserts ? op : PointOp::kDelete), {}, place);
  const auto last =
      std::ranges::upper_bound(plan, std::pair(point, inserts ? op : PointOp::kSubstitute), {}, place);
  if (!inserts && first != last) return;
  for (auto at = last - plan.begin(); at >= first - plan.begin(); --at) {
    for (Id event = 0; event < (op == PointOp::kDelete ? 1 : events_); ++event) {
      if (op == PointOp::kSubstitute && event == program_.points[point].searched) continue;
      Plan next = plan;
      next.insert(next.begin() + at, {point, op, op == PointOp::kDelete ? kNone : event});
      const Id tried = tried_.size();
      if (tried_.add(key_of(next)) == tried) descend(next, cost);
    }
  }
}

void Deepening::sort_found() {
  const auto rank = [&](const Found& found) {
    Tie tie;
    for (const PointEdit& edit : found.plan)
      tie = tie.after(plain_op(edit.op), edit.op == PointOp::kInsertBefore, rules_);
    return std::tuple(~found.reach.run, ~found.reach.at, tie);
  };
  std::ranges::stable_sort(found_, {}, rank);
}

Plan Deepening::pruned(Plan plan) {
  for (std::size_t at = plan.size(); at-- > 0;) {
    Plan fewer = plan;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
    checker_.adopt(fewer);
    if (!checker_.first_failure()) plan = std::move(fewer);
  }
  return plan;
}

Plans Deepening::cheapest(std::size_t top, std::uint64_t effort) {
  last_step_ = checker_.steps() + overhead_ + effort;
  Plans plans;
  try {
    for (std::optional<std::uint64_t> bound = 0; bound && plans.best.size() < top; bound = next_bound_) {
      if (plans.best.empty()) plans.lower_bound = *bound;
      search_level({}, *bound, success_);
      sort_found();
      for (const Found& found : found_) {
        if (plans.best.size() < top && pruned(found.plan) == found.plan) plans.best.push_back(found.plan);
      }
    }
    plans.proved = true;
  } catch (const OutOfBudget&) {
    sort_found();
    if (plans.best.empty() && !found_.empty()) plans.best.push_back(found_[0].plan);
    plans.proved = !plans.best.empty();
  }
  return plans;
}

std::optional<Plan> Deepening::greedy(std::uint64_t effort) {
  last_step_ = checker_.steps() + overhead_ + effort;
  try {
    Found so_far{{}, reach_of({})};
    while (so_far.reach != success_) {
      found_.clear();
      for (std::optional<std::uint64_t> bound = 0; found_.empty(); bound = next_bound_) {
        if (!bound) return std::nullopt;
        search_level(so_far.plan, *bound, {so_far.reach.run, so_far.reach.at + 1});
      }
      sort_found();
      so_far = found_[0];
    }
    return pruned(so_far.plan);
  } catch (const OutOfBudget&) {
    return std::nullopt;
  }
}

}  // namespace misstep
