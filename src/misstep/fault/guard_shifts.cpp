#include "misstep/fault/guard_shifts.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <set>
#include <string_view>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

// A comparison of `subject` with a number, or with a name and perhaps a number added to it.
struct Limit {
  std::size_t guard = 0;  // among the siblings
  std::size_t begin = 0;  // of the limit's text
  std::size_t end = 0;
  std::string subject;
  std::string name;
  Value number = 0;
  int holds = 0;  // below the limit if negative, above it if positive, and else it is an equation
  // The comparison changes its answer between `cut - 1` and `cut`. An equation does so again at `cut + 1`.
  Value cut = 0;

  [[nodiscard]] bool shares_cut(const Limit& other) const {
    const auto has = [](const Limit& a, Value at) {
      return at == a.cut || (a.holds == 0 && at == a.cut + 1);
    };
    if (subject != other.subject || name != other.name) return false;
    return holds == 0 && other.holds == 0 ? cut == other.cut : has(*this, other.cut) || has(other, cut);
  }

  [[nodiscard]] std::string moved(Value by) const {
    if (name.empty()) return std::to_string(number + by);
    if (number + by == 0) return name;
    return fmt::format("{} {} {}", name, number + by < 0 ? '-' : '+', std::abs(number + by));
  }
};

bool is_number(std::string_view text) { return parse_integer(text).has_value(); }

void add_limits(const std::string& guard, std::size_t index, std::vector<Limit>& limits) {
  static const RE2 kComparison(
      R"('[^']*'|"[^"]*"|(-?[\w.$]+|[)\]])\s*(<=|>=|===?|!==?|<|>)\s*(-?[\w.$]+)(\s*[-+]\s*\d{1,9}\b)?)");
  re2::StringPiece rest(guard);
  re2::StringPiece left;
  re2::StringPiece right;
  re2::StringPiece added;
  for (std::string sign; RE2::FindAndConsume(&rest, kComparison, &left, &sign, &right, &added);) {
    if (sign.empty()) continue;
    int holds = sign[0] == '<' ? -1 : sign[0] == '>' ? 1 : 0;
    if (is_number(std::string(left)) && !is_number(std::string(right))) {
      std::swap(left, right);
      added = {};
      holds = -holds;
    }
    Limit limit{.guard = index, .subject = std::string(left), .name = std::string(right), .holds = holds};
    limit.begin = static_cast<std::size_t>(right.data() - guard.data());
    limit.end = limit.begin + right.size();
    if (is_number(limit.name)) {
      limit.number = *parse_integer(std::exchange(limit.name, {}));
      if (limit.number < -kMaxValue || limit.number > kMaxValue) continue;
    } else if (!added.empty()) {
      limit.number = *parse_integer(replace_all(replace_all(std::string(added), " ", ""), "+", ""));
      limit.end += added.size();
    }
    const bool strict = sign.size() == 1;
    limit.cut = limit.number + (holds != 0 && strict == (holds > 0) ? 1 : 0);
    limits.push_back(std::move(limit));
  }
}

// `moving` is in the order of the text.
ArrowGuards with_moved(const ArrowGuards& siblings, const std::vector<const Limit*>& moving, Value by) {
  ArrowGuards guards = siblings;
  for (auto limit = moving.rbegin(); limit != moving.rend(); ++limit)
    guards[(*limit)->guard].second.replace((*limit)->begin, (*limit)->end - (*limit)->begin,
                                           (*limit)->moved(by));
  std::erase_if(guards, [&](const auto& guard) { return std::ranges::count(siblings, guard) > 0; });
  return guards;
}

void widen(GuardShift& shift, const Limit& limit, Value by, const Variables& variables) {
  const Id variable = variables.names.find(limit.subject);
  const Id constant = variables.names.find(limit.name);
  if (variable == kNone || (constant == kNone && !limit.name.empty())) return;
  const Value cut = limit.cut + (constant == kNone ? 0 : variables.initial[constant]);
  const Value reached = by > 0 ? cut + 1 : limit.holds == 0 ? cut - 1 : cut - 2;
  ValueType range = variables.types[variable];
  Value& end = by > 0 ? range.high : range.low;
  if (range.boolean || reached != end + by) return;
  end = reached;
  shift.widened = variable;
  shift.range = range;
}

}  // namespace

std::vector<GuardShift> guard_shifts(const ArrowGuards& siblings, const Variables& variables) {
  std::vector<Limit> limits;
  for (std::size_t guard = 0; guard < siblings.size(); ++guard)
    add_limits(siblings[guard].second, guard, limits);
  std::vector<GuardShift> shifts;
  std::vector<GuardShift> gaps;
  std::set<ArrowGuards> listed;
  for (const Limit& limit : limits) {
    const Id named = variables.names.find(limit.name);
    const bool is_constant = limit.name.empty() || (named != kNone && !variables.types[named].boolean);
    if (limit.holds == 0 && !is_constant) continue;  // as in `mode == idle`, or `ready == true`
    std::vector<const Limit*> sharing;
    for (const Limit& other : limits) {
      if (&other == &limit || (other.guard != limit.guard && other.shares_cut(limit)))
        sharing.push_back(&other);
    }
    for (const Value by : {1, -1}) {
      GuardShift shift{with_moved(siblings, sharing, by)};
      const auto lets_further = [&](const Limit* other) { return other->holds != by; };
      if (std::ranges::any_of(sharing, lets_further)) widen(shift, limit, by, variables);
      if (listed.insert(shift.guards).second) shifts.push_back(std::move(shift));
      GuardShift gap{with_moved(siblings, {&limit}, by)};
      if ((limit.holds == 0 || limit.holds == by) && listed.insert(gap.guards).second)
        gaps.push_back(std::move(gap));
    }
  }
  shifts.insert(shifts.end(), gaps.begin(), gaps.end());
  return shifts;
}

std::optional<std::string> widened_declarations(const std::string& declarations, const Variables& variables,
                                                const GuardShift& shift) {
  if (shift.widened == kNone) return std::nullopt;
  std::string text = declarations;
  const RE2 range(R"x(((?:^|\W))x" + RE2::QuoteMeta(variables.names[shift.widened]) +
                  R"(\s*:\s*)-?\d+\s*\.\.\s*-?\d+(\s*=\s*-?\d+)?)");
  // The default of a variable depends on its range, so its first value is spelled out.
  const std::string wider =
      fmt::format("\\1{}..{} = {}", shift.range.low, shift.range.high, variables.initial[shift.widened]);
  return RE2::Replace(&text, range, wider) ? std::optional(text) : std::nullopt;
}

}  // namespace misstep
