#include "misstep/explain/by_table/wagner.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "misstep/base/large_vector.hpp"

namespace misstep {

namespace {

/// By level, in the price of the dearest edit.
constexpr std::array<Cost, Columns::kUncapped> kCaps{1, 2, 8};

/// Calls `action` on each number below `count`, in runs of a fixed length that the compiler makes vector code
/// of.
template <class Action>
void in_vectors(std::size_t count, const Action& action) {
  constexpr std::size_t kRun = 16;
  std::size_t first = 0;
  for (; first + kRun <= count; first += kRun) {
    for (std::size_t offset = 0; offset < kRun; ++offset) action(first + offset);
  }
  for (; first < count; ++first) action(first);
}

}  // namespace

EventPrices prices_by_event(const EditRules& rules, Id events) {
  const auto all = [&](EditOp op) {
    std::vector<Cost> prices(std::max<std::size_t>(events + 1, rules.event_prices.size()));
    for (Id event = 0; event < prices.size(); ++event)
      prices[event] = rules.price(op, event).value_or(kNever);
    return prices;
  };
  return {all(EditOp::kInsert), all(EditOp::kDelete), all(EditOp::kSubstitute), all(EditOp::kSubstitute)};
}

Cost dearest_edit(const EditRules& rules) {
  std::optional<Cost> dearest = std::ranges::max(rules.prices);
  for (const EditRules::Prices& prices : rules.event_prices)
    dearest = std::max(dearest, std::ranges::max(prices));
  return dearest.value_or(1);
}

void Columns::LinksInto::index(Id states) {
  std::erase_if(links, [](const Link& link) { return link.price >= kNever; });
  std::ranges::sort(links, {}, [](const Link& link) { return std::tuple(link.to, link.from, link.price); });
  const auto parallel = [](const Link& a, const Link& b) { return a.from == b.from && a.to == b.to; };
  links.erase(std::unique(links.begin(), links.end(), parallel), links.end());
  first.assign(states + 1, 0);
  for (const Link& link : links) ++first[link.to + 1];
  for (const Link& link : links) cheapest = std::min(cheapest, link.price);
  std::partial_sum(first.begin(), first.end(), first.begin());
}

Columns::Columns(const Automaton& automaton, EventPrices prices, bool prefix)
    : automaton_(automaton),
      prices_(std::move(prices)),
      prefix_(prefix),
      matches_(prices_.insert.size()),
      width_(prices_.insert.size()),
      costs_(automaton.size()),
      queued_(automaton.size()) {
  for (const std::vector<Cost>* list : {&prices_.insert, &prices_.remove, &prices_.replaced}) {
    if (list->front() < kNever) dearest_ = std::max(dearest_, std::ranges::max(*list));
  }
  for (State from = 0; from < automaton.size(); ++from) {
    for (const auto& [event, to, input] : automaton.out(from)) {
      if (to != from) insertions_.links.push_back({from, to, event == kNone ? 0 : prices_.insert[event]});
      if (event == kNone) continue;
      matches_[event].push_back({from, to, 0});
      substitutions_.links.push_back({from, to, prices_.replacing[event]});
    }
  }
  substitutions_.index(automaton.size());
  insertions_.index(automaton.size());
}

Id Columns::last() {
  std::ranges::fill(costs_, kNever);
  for (State state = 0; state < costs_.size(); ++state) {
    if (automaton_.may_end(state, prefix_)) improve(state, 0);
  }
  close_under_insertion(kNever);
  return columns_.add(costs_);
}

inline void Columns::improve(State state, Cost cost) {
  if (cost >= costs_[state]) return;
  costs_[state] = cost;
  if (std::exchange(queued_[state], 1) == 0) improved_.push_back(state);
}

// The costs by deletion are closed under insertion already, so only states that beat them can improve others.
Columns::Found Columns::compute(Id column, Id event, std::uint8_t level) {
  const std::span<const Cost> after = columns_[column];
  const Cost removal = prices_.remove[event];
  const Cost replaced = prices_.replaced[event];
  const Cost added = prices_.adds_sides ? replaced : 0;
  Cost* const costs = costs_.data();
  std::ranges::copy(after, costs);
  Cost highest = 0;
  in_vectors(after.size(), [&](std::size_t state) {
    const Cost cost = std::min(costs[state] + removal, Cost{kNever});
    costs[state] = cost;
    highest = std::max(highest, cost);
  });
  for (const Link& link : matches_[event]) improve(link.from, after[link.to]);
  for (State to = 0; to < after.size(); ++to) {
    if (after[to] + replaced >= highest) continue;  // true of most states in a capped column
    for (const Link& link : substitutions_[to])
      improve(link.from, after[to] + std::max(replaced, added + link.price));
  }
  close_under_insertion(highest);
  const Cost increase = take_off_minimum(level);

  work_ += automaton_.size() + insertions_.links.size();
  steps_.push_back({columns_.add(costs_), column, increase});
  reserve_large(caches_[level], columns_.size() * width_);
  caches_[level].resize(columns_.size() * width_);
  return caches_[level][column * width_ + event] = {steps_.back().column, static_cast<Id>(steps_.size() - 1)};
}

void Columns::close_under_insertion(Cost highest) {
  for (std::size_t next = 0; next < improved_.size(); ++next) {
    const State to = improved_[next];
    queued_[to] = 0;
    if (costs_[to] + insertions_.cheapest >= highest) continue;
    for (const Link& link : insertions_[to]) improve(link.from, costs_[to] + link.price);
  }
  improved_.clear();
}

Cost Columns::take_off_minimum(std::uint8_t level) {
  Cost* const costs = costs_.data();
  Cost least = kNever;
  in_vectors(costs_.size(), [&](std::size_t state) { least = std::min(least, costs[state]); });
  if (least == kNever) return 0;
  const Cost cap = level == kUncapped ? kHuge : dearest_ * kCaps[level];
  const Cost never = level == kUncapped ? kNever : cap;
  in_vectors(costs_.size(), [=](std::size_t state) {
    const Cost capped = std::min(costs[state] - least, cap);
    costs[state] = costs[state] == kNever ? never : capped;
  });
  return least;
}

std::size_t Columns::bytes() const {
  std::size_t total = columns_.bytes() + steps_.size() * sizeof(Step);
  for (const std::vector<Found>& cache : caches_) total += cache.size() * sizeof(Found);
  return total;
}

void Columns::clear() {
  columns_ = {};
  caches_ = {};
  steps_.clear();
}

}  // namespace misstep
