#include "misstep/explain/pricing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {

Pricing::Pricing(const Inquiry& inquiry, EditRules rules)
    : inquiry_(inquiry), rules_(std::move(rules)), named_(inquiry.named_events()) {
  if (rules_.named_prices.empty()) return;
  const Names& events = inquiry.events();
  for (const EditRules::NamedPrice& price : rules_.named_prices) {
    const Id event = events.find(price.event);
    if (event == kNone) {
      throw UsageError(
          fmt::format("`cost` names {}, which is neither an edit nor an event; the events are {}",
                      excerpt(price.event), list_some(events.all(), 50)));
    }
    if (inquiry.as_searched(event) == named_ && std::ranges::count(apart_, event) == 0)
      apart_.push_back(event);
  }
  const auto unpriced = static_cast<Id>(named_ + apart_.size());
  for (Id event = 0; event < events.size(); ++event)
    as_searched_.push_back(inquiry.as_searched(event) == named_ ? unpriced : inquiry.as_searched(event));
  for (Id at = 0; at < apart_.size(); ++at) as_searched_[apart_[at]] = named_ + at;
  if (inquiry.specification().formula() != nullptr) {
    auto& formula = std::get<Formula>(widened_.emplace(inquiry.specification()).content);
    for (const Id event : apart_) formula.events.add(events[event]);
  }

  rules_.event_prices.assign(unpriced + 1, rules_.prices);
  for (const EditRules::NamedPrice& price : rules_.named_prices) {
    const Id event = as_searched_[events.find(price.event)];
    for (std::size_t op = 0; op < rules_.prices.size() && event != kNone; ++op) {
      if (rules_.prices[op] && price.op.value_or(EditOp(op)) == EditOp(op))
        rules_.event_prices[event][op] = price.price;
    }
  }
}

WordView Pricing::searched(const Log::Case& of, Word& copy) const {
  if (apart_.empty()) return inquiry_.searched(of, copy);
  copy.clear();
  for (const Id event : inquiry_.log().trace(of)) {
    if (as_searched_[event] != kNone) copy.push_back(as_searched_[event]);
  }
  return copy;
}

Id Pricing::original(Id searched) const {
  if (searched < named_) return searched;
  return searched - named_ < apart_.size() ? apart_[searched - named_] : named_;
}

double Pricing::weight(EditOp op, Id event) const {
  if (as_searched_.empty()) return 1;
  return static_cast<double>(rules_.price(op, as_searched_[event]).value_or(1)) /
         rules_.price(op).value_or(1);
}

}  // namespace misstep
