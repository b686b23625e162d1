#include "misstep/explain/edit_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::size_t op_named(std::string_view name, std::string_view option) {
  const auto found = std::ranges::find(kEditNames, lower(trim(name)));
  if (found != kEditNames.end()) return static_cast<std::size_t>(found - kEditNames.begin());
  throw UsageError(fmt::format("{} names the edit {}; the edits are insert, delete and substitute", option,
                               excerpt(name)));
}

void set_price(std::string_view setting, EditRules& rules) {
  const std::vector<std::string_view> sides = split(setting, '=');
  const std::int64_t price = sides.size() == 2 ? parse_integer(trim(sides[1])).value_or(0) : 0;
  if (price < 1 || price > EditRules::kMaxPrice) {
    throw UsageError(fmt::format("--cost is {}; write it like insert=2, with a whole number from 1 to {}",
                                 excerpt(setting), EditRules::kMaxPrice));
  }
  std::optional<Cost>& allowed = rules.prices[op_named(sides[0], "--cost")];
  if (allowed) allowed = static_cast<Cost>(price);
}

}  // namespace

EditRules parse_edit_rules(std::string_view ops, std::span<const std::string> costs,
                           std::string_view prefer) {
  EditRules rules{.prices = {}};
  for (const std::string_view name : split(ops, ',')) rules.prices[op_named(name, "--ops")] = 1;
  for (const std::string& list : costs) {
    for (const std::string_view setting : split(list, ',')) set_price(setting, rules);
  }
  if (prefer.empty()) return rules;
  std::vector<EditOp> order;
  for (const std::string_view name : split(prefer, ','))
    order.push_back(static_cast<EditOp>(op_named(name, "--prefer")));
  std::ranges::stable_sort(rules.prefer, {}, [&](EditOp op) { return std::ranges::find(order, op); });
  return rules;
}

}  // namespace misstep
