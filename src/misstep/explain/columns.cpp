#include "misstep/explain/columns.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace misstep {
namespace {

/// Sorts by target, and keeps of parallel links the cheapest, if it is allowed.
template <class Link>
void keep_cheapest(std::vector<Link>& links) {
  std::erase_if(links, [](const Link& link) { return link.price >= kNever; });
  std::ranges::sort(links, {}, [](const Link& link) { return std::tuple(link.to, link.from, link.price); });
  const auto parallel = [](const Link& a, const Link& b) { return a.from == b.from && a.to == b.to; };
  links.erase(std::unique(links.begin(), links.end(), parallel), links.end());
}

}  // namespace

EventPrices uniform_prices(const EditRules& rules, Id events) {
  const auto all = [&](EditOp op) { return std::vector<Cost>(events + 1, rules.price(op).value_or(kNever)); };
  return {all(EditOp::kInsert), all(EditOp::kDelete), all(EditOp::kSubstitute),
          std::vector<Cost>(events + 1)};
}

Cost dearest_edit(const EditRules& rules) { return std::ranges::max(rules.prices).value_or(1); }

Columns::Columns(const Automaton& automaton, EventPrices prices, bool prefix)
    : automaton_(automaton),
      prices_(std::move(prices)),
      prefix_(prefix),
      matches_(prices_.insert.size()),
      first_insertion_(automaton.size() + 1),
      costs_(automaton.size()),
      queued_(automaton.size()) {
  for (const Cost price : {prices_.insert[0], prices_.remove[0], prices_.replaced[0]}) {
    if (price < kNever) dearest_ = std::max(dearest_, price);
  }
  for (State from = 0; from < automaton.size(); ++from) {
    for (const auto& [event, to, input] : automaton.out(from)) {
      if (to != from) insertions_.push_back({from, to, event == kNone ? 0 : prices_.insert[event]});
      if (event == kNone) continue;
      matches_[event].push_back({from, to, 0});
      substitutions_.push_back({from, to, prices_.replacing[event]});
    }
  }
  keep_cheapest(substitutions_);
  keep_cheapest(insertions_);
  for (const Link& link : insertions_) ++first_insertion_[link.to + 1];
  std::partial_sum(first_insertion_.begin(), first_insertion_.end(), first_insertion_.begin());
}

Id Columns::last() {
  for (State state = 0; state < costs_.size(); ++state) {
    costs_[state] = automaton_.may_end(state, prefix_) ? 0 : kNever;
    if (costs_[state] == 0) improved_.push_back(state);
  }
  close_under_insertion();
  return columns_.add(costs_);
}

Columns::Found Columns::compute(Id column, Id event, std::uint8_t level) {
  const std::span<const Cost> after = columns_[column];
  const Cost removal = prices_.remove[event];
  const Cost replaced = prices_.replaced[event];
  Cost* const costs = costs_.data();
  for (State state = 0; state < after.size(); ++state)
    costs[state] = std::min(after[state] + removal, kNever);
  if (replaced < kNever) {
    for (const auto [from, to, price] : substitutions_)
      costs[from] = std::min(costs[from], after[to] + replaced + price);
  }
  for (const auto [from, to, price] : matches_[event]) costs[from] = std::min(costs[from], after[to]);
  // The costs by deletion were closed already, so only states that beat them can improve others.
  for (auto state = static_cast<State>(after.size()); state-- > 0;) {
    if (costs[state] < std::min(after[state] + removal, kNever)) improved_.push_back(state);
  }
  close_under_insertion();

  const Cost least = std::ranges::min(costs_);
  if (least < kNever) {
    const Cost cap = level == kUncapped ? kHuge : dearest_ << (level + 1);
    for (Cost& cost : costs_)
      cost = cost == kNever && level == kUncapped ? kNever : std::min(cost - least, cap);
  }
  work_ += automaton_.size() + insertions_.size();
  steps_.push_back({columns_.add(costs_), column, least < kNever ? least : 0});
  return cache_[pair_key(column, event << 2 | level)] = {steps_.back().column,
                                                         static_cast<Id>(steps_.size() - 1)};
}

void Columns::close_under_insertion() {
  for (const State state : improved_) queued_[state] = 1;
  for (std::size_t next = 0; next < improved_.size(); ++next) {
    const State to = improved_[next];
    queued_[to] = 0;
    const Cost cost = costs_[to];
    for (std::size_t at = first_insertion_[to]; at < first_insertion_[to + 1]; ++at) {
      const Link& link = insertions_[at];
      if (cost + link.price >= costs_[link.from]) continue;
      costs_[link.from] = cost + link.price;
      if (std::exchange(queued_[link.from], 1) == 0) improved_.push_back(link.from);
    }
  }
  improved_.clear();
}

void Columns::clear() {
  columns_ = {};
  cache_ = {};
  steps_.clear();
}

}  // namespace misstep
