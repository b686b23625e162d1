#include "misstep/explain/edit_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::optional<EditOp> find_op(std::string_view name) {
  const auto found = std::ranges::find(kEditNames, lower(trim(name)));
  return found == kEditNames.end() ? std::nullopt
                                   : std::optional(static_cast<EditOp>(found - kEditNames.begin()));
}

std::size_t op_named(std::string_view name, std::string_view option) {
  if (const auto op = find_op(name)) return static_cast<std::size_t>(*op);
  throw UsageError(fmt::format("`{}` names the edit {}; the edits are insert, delete and substitute", option,
                               excerpt(name)));
}

/// Takes "insert=2", "pay=5" or "delete:pay=5" off `list`. An event's name may hold commas.
void take_price(std::string_view& list, EditRules& rules) {
  const std::string_view setting = list.substr(0, list.find(',', list.find('=')));
  list.remove_prefix(std::min(setting.size() + 1, list.size()));
  const std::size_t equals = setting.rfind('=');
  const std::int64_t price =
      equals != std::string_view::npos ? parse_integer(trim(setting.substr(equals + 1))).value_or(0) : 0;
  if (price < 1 || price > EditRules::kMaxPrice) {
    throw UsageError(fmt::format(
        "`cost` is {}; write it like insert=2, pay=5 or delete:pay=5, with a whole number from 1 to {}",
        excerpt(setting), EditRules::kMaxPrice));
  }
  const std::string_view subject = trim(setting.substr(0, equals));
  const std::size_t colon = subject.find(':');
  const std::optional<EditOp> op = find_op(subject.substr(0, colon));
  if (!op || colon != std::string_view::npos) {
    rules.named_prices.push_back(
        {std::string(op ? trim(subject.substr(colon + 1)) : subject), op, static_cast<Cost>(price)});
  } else if (rules.price(*op)) {
    rules.prices[static_cast<std::size_t>(*op)] = static_cast<Cost>(price);
  }
}

}  // namespace

EditRules parse_edit_rules(std::string_view ops, std::span<const std::string> costs,
                           std::string_view prefer) {
  EditRules rules{.prices = {}};
  for (const std::string_view name : split(ops, ',')) rules.prices[op_named(name, "ops")] = 1;
  for (std::string_view list : costs) {
    for (take_price(list, rules); !list.empty();) take_price(list, rules);
  }
  if (prefer.empty()) return rules;
  std::vector<EditOp> order;
  for (const std::string_view name : split(prefer, ','))
    order.push_back(static_cast<EditOp>(op_named(name, "prefer")));
  std::ranges::stable_sort(rules.prefer, {}, [&](EditOp op) { return std::ranges::find(order, op); });
  return rules;
}

}  // namespace misstep
