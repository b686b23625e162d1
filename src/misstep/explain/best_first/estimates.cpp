#include "misstep/explain/best_first/estimates.hpp"

#include <algorithm>

#include "misstep/base/error.hpp"

namespace misstep {
namespace {

constexpr Id kMaxViewStates = 1024;
constexpr Cost kFinestScale = 110'880;  // divisible by most small numbers of views, and by twice them
constexpr std::size_t kCacheBytes = std::size_t{4} << 20;

/// By event, whether it does anything in `view` but loop in every state.
std::vector<bool> concerns(const Automaton& view, std::size_t events) {
  std::vector<Id> loops(events);
  std::vector<bool> moves(loops.size());
  Id live = 0;
  for (State state = 0; state < view.size(); ++state) {
    if (view.may_end(state, true)) ++live;
    for (const StateSpace::Move& move : view.out(state)) {
      if (move.event == kNone) continue;
      if (move.to == state) ++loops[move.event];
      if (move.to != state) moves[move.event] = true;
    }
  }
  for (Id event = 0; event < loops.size(); ++event) moves[event] = moves[event] || loops[event] < live;
  return moves;
}

}  // namespace

CostToGo::CostToGo(Columns& columns, WordView trace, const Budget& budget)
    : columns_(&columns), column_(trace.size() + 1), least_(trace.size() + 1) {
  column_.back() = columns.last();
  for (std::size_t at = trace.size(); at-- > 0;) {
    if (at % 64 == 0) {
      budget.check();
      if (columns.bytes() > budget.memory() / 2) throw OutOfBudget("the columns outgrow the memory");
    }
    const Columns::Step step = columns.step(columns.before(column_[at + 1], trace[at]).step);
    column_[at] = step.column;
    least_[at] = least_[at + 1] + step.increase;
  }
}

ViewBounds::ViewBounds(StateSpace& space, const EditRules& rules, const Budget& budget) : space_(space) {
  Id largest = 1;
  for (Id view = 0; view < space.view_count(); ++view) {
    if (auto automaton = Automaton::expand(space.view(view), kMaxViewStates, budget)) {
      largest = std::max(largest, automaton->size());
      views_.push_back({view, std::move(automaton)});
    }
  }
  scale_ = std::min(kFinestScale, kHuge / (dearest_edit(rules) * (largest + 1)));
  share_prices(rules);
}

void ViewBounds::share_prices(const EditRules& rules) {
  std::vector<std::vector<bool>> concerned;
  std::vector<Cost> sharers(std::max<std::size_t>(space_.events().size() + 1, rules.event_prices.size()));
  for (const View& view : views_) {
    concerned.push_back(concerns(*view.automaton, sharers.size()));
    for (Id event = 0; event < sharers.size(); ++event) sharers[event] += concerned.back()[event] ? 1 : 0;
  }
  const Cost ways = rules.price(EditOp::kSubstitute) ? 3 : 1;
  for (Cost old_halves = 0; old_halves < ways; ++old_halves) {
    for (Id view = 0; view < views_.size(); ++view) {
      const auto shares = [&](EditOp op, Cost halves) {
        std::vector<Cost> prices(sharers.size(), rules.price(op) ? 0 : kNever);
        for (Id event = 0; event < prices.size() && rules.price(op); ++event) {
          if (concerned[view][event])
            prices[event] = rules.price(op, event).value_or(0) * scale_ * halves / (2 * sharers[event]);
        }
        return prices;
      };
      const EventPrices prices{shares(EditOp::kInsert, 2), shares(EditOp::kDelete, 2),
                               shares(EditOp::kSubstitute, old_halves),
                               shares(EditOp::kSubstitute, 2 - old_halves), true};
      columns_.emplace_back(*views_[view].automaton, prices, rules.prefix);
    }
  }
}

Estimate ViewBounds::estimate(WordView trace, const Budget& budget) {
  costs_.clear();
  if (columns_.size() * trace.size() * 12 > budget.memory() / 2) return {};
  for (Columns& columns : columns_) {
    if (columns.bytes() > kCacheBytes) columns.clear();
    costs_.emplace_back(columns, trace, budget);
  }
  return [this](Id at, State state) { return bound(at, state); };
}

std::uint64_t ViewBounds::bound(Id at, State state) {
  const std::size_t count = views_.size();
  const std::size_t first = state * count;
  if (seen_.size() < first + count) seen_.resize(first + count, kNone);
  if (count > 0 && seen_[first] == kNone) {
    for (std::size_t view = 0; view < count; ++view) {
      seen_[first + view] = views_[view].automaton->number_of(space_.seen_in(views_[view].number, state));
    }
  }
  std::uint64_t best = 0;
  for (std::size_t way = 0; way < costs_.size(); way += count) {
    std::uint64_t sum = 0;
    for (std::size_t view = 0; view < count; ++view) {
      const std::uint64_t cost = costs_[way + view].from(at, seen_[first + view]);
      if (cost == kHopeless) return kHopeless;
      sum += cost;
    }
    best = std::max(best, sum);
  }
  return (best + scale_ - 1) / scale_;
}

}  // namespace misstep
