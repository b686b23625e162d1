#include "misstep/explain/extended/summaries.hpp"

#include <array>

#include "misstep/base/error.hpp"
#include "misstep/explain/ties.hpp"

namespace misstep {
namespace {

constexpr Id kOutermost = 0;
constexpr int kRankShift = 46;
constexpr int kPriceShift = 87;
constexpr std::uint64_t kSummaryEffortPerStep = 150;

}  // namespace

SummarySearch::SummarySearch(const StackProblem& problem, Id control, WordView stack, const Budget& budget)
    : problem_(problem), budget_(budget) {
  for (Id depth = 0; depth <= stack.size(); ++depth) {
    places_.add(std::array{kNone, kNone, depth});
    items_.push_back({.weight = 0});
    if (depth > 0) crossings(depth, stack[depth - 1]).pushes.push_back({0, depth - 1, {}, {depth - 1, 0, 0}});
  }
  reach({static_cast<Id>(stack.size()), 0, control}, {.weight = 0});
}

Id SummarySearch::reach(const Place& place, const Item& item) {
  ++steps_;
  const Id id = places_.add(std::array{place.frame, place.at, place.control});
  if (id == items_.size()) items_.emplace_back();
  if (item.weight < items_[id].weight) {
    items_[id] = item;
    queue_.emplace(item.weight, id);
  }
  return id;
}

SummarySearch::Place SummarySearch::place_of(Id item) const {
  const WordView key = places_[item];
  return {key[0] == kNone ? item : key[0], key[1], key[2]};
}

SummarySearch::Weight SummarySearch::weight_of(const RunStep& step) const {
  if (!step.op) return 0;
  const Tie tie = Tie().after(*step.op, problem_.trace.size() - step.at, problem_.rules);
  return (Weight{*problem_.rules.price(*step.op)} << kPriceShift) + (Weight{tie.rank} << kRankShift) +
         tie.earliness;
}

SummarySearch::Crossings& SummarySearch::crossings(Id frame, Id symbol) {
  const Id door = doors_.add(std::array{frame, symbol});
  if (door == crossings_.size()) crossings_.emplace_back();
  ++crossing_count_;
  return crossings_[door];
}

void SummarySearch::join(const Crossing& push, const Crossing& pop) {
  reach({push.to.frame, pop.to.at, pop.to.control},
        {push.weight + pop.weight, push.item, pop.item, push.step, pop.step});
}

void SummarySearch::take(Id item, const RunStep& step, Id at_after) {
  const Move& move = *step.move;
  const Place to{place_of(item).frame, at_after, move.to};
  const Item next{.weight = items_[item].weight + weight_of(step), .before = item, .step = step};
  if (move.push != kNone) {
    Crossings& door = crossings(reach({kNone, to.at, to.control}, next), move.push);
    door.pushes.push_back({next.weight, item, step, to});
    for (const Crossing& pop : door.pops) join(door.pushes.back(), pop);
  } else if (move.pop == kNone) {
    reach(to, next);
  } else if (to.frame != kOutermost) {
    Crossings& door = crossings(to.frame, move.pop);
    door.pops.push_back({next.weight - items_[to.frame].weight, item, step, to});
    for (const Crossing& push : door.pushes) join(push, door.pops.back());
  }
}

void SummarySearch::expand(Id item) {
  const auto [frame, at, control] = place_of(item);
  const auto& [space, trace, rules] = problem_;
  const bool more = at < trace.size();
  for (const Move& move : space.moves(control)) {
    if (at > trace.size()) {
      if (rules.prefix) take(item, {&move, at}, at);
    } else if (move.event == kNone) {
      take(item, {&move, at}, at);
    } else {
      if (more && move.event == trace[at]) take(item, {&move, at}, at + 1);
      if (more && move.event != trace[at] && rules.price(EditOp::kSubstitute)) {
        take(item, {&move, at, EditOp::kSubstitute}, at + 1);
      }
      if (rules.price(EditOp::kInsert)) take(item, {&move, at, EditOp::kInsert}, at);
    }
  }
  if (more && rules.price(EditOp::kDelete)) {
    const RunStep step{nullptr, at, EditOp::kDelete};
    reach({frame, at + 1, control},
          {.weight = items_[item].weight + weight_of(step), .before = item, .step = step});
  }
  if (at == trace.size() && space.ended(control) != kNone) {
    reach({frame, at + 1, space.ended(control)}, {.weight = items_[item].weight, .before = item});
  }
}

bool SummarySearch::is_goal(Id item) {
  const Place place = place_of(item);
  return place.at > problem_.trace.size() && problem_.space.accepting(place.control) &&
         (place.frame == kOutermost || !problem_.space.end_empty());
}

Explanation SummarySearch::explanation(Id goal) const {
  std::vector<RunStep> steps;
  const auto record = [&](const RunStep& step) {
    budget_.check();
    if (steps.size() * sizeof step > budget_.memory())
      throw OutOfBudget("the closest run does not fit in memory");
    const bool seen = step.op || (step.move != nullptr && step.move->event != kNone);
    if (seen && step.at <= problem_.trace.size()) steps.push_back(step);
  };
  std::vector<Id> returns;  // items whose pop is recorded, and whose push is not yet
  for (Id id = goal; id != kNone;) {
    if (items_[id].inner != kNone) {
      record(items_[id].pop);
      returns.push_back(std::exchange(id, items_[id].inner));
      continue;
    }
    if (!returns.empty() && (places_[id][0] == kNone || items_[id].before == kNone)) {
      id = returns.back();
      returns.pop_back();
    }
    record(items_[id].step);
    id = items_[id].before;
  }
  return explanation_of_steps(problem_, steps);
}

void SummarySearch::check_budget() const {
  budget_.check();
  const std::size_t bytes = places_.bytes() + doors_.bytes() + items_.capacity() * sizeof(Item) +
                            2 * (crossing_count_ * sizeof(Crossing) + crossings_.size() * sizeof(Crossings) +
                                 queue_.size() * sizeof(queue_.top()));
  if (bytes + problem_.space.bytes() > budget_.memory())
    throw OutOfBudget("the search no longer fits in memory");
}

void SummarySearch::work(DistanceBounds& bounds, std::uint64_t effort) {
  const auto spent = [this] { return kSummaryEffortPerStep * steps_ + problem_.space.effort(); };
  for (const std::uint64_t before = spent(); !queue_.empty() && spent() - before < effort;) {
    check_budget();
    const auto [weight, item] = queue_.top();
    queue_.pop();
    if (weight > items_[item].weight) continue;
    bounds.raise(static_cast<std::uint64_t>(weight >> kPriceShift));
    if (is_goal(item)) return bounds.offer(explanation(item));
    if (bounds.met()) return;
    expand(item);
  }
  if (queue_.empty()) bounds.raise(DistanceBounds::kNoExplanation);
}

}  // namespace misstep
