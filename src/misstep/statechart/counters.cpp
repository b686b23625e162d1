#include "misstep/statechart/counters.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/data_model.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep {
namespace {

/// A product of two such numbers fits a `Value`, and so does one of three narrow ones.
constexpr Value kWideRange = 1'000'000'000;
constexpr Value kNarrowRange = 1'000'000;

template <class Visit>
void each_assignment(const Statechart& chart, const Visit& visit) {
  each_action(chart, [&](const Statechart::Action& action) {
    if (action.kind == Statechart::Action::Kind::kAssign)
      visit(chart.variables.names.find(action.name), action.text);
  });
}

/// Marks all that `links` lead to from the marked variables.
void spread(std::vector<bool>& marked, const std::vector<std::vector<Id>>& links) {
  std::vector<Id> open;
  for (Id variable = 0; variable < marked.size(); ++variable) {
    if (marked[variable]) open.push_back(variable);
  }
  for (std::size_t at = 0; at < open.size(); ++at) {
    for (const Id next : links[open[at]]) {
      if (!marked[next]) open.push_back(next);
      marked[next] = true;
    }
  }
}

std::vector<bool> truth_valued(const Statechart& chart) {
  static const std::vector<std::string_view> kLogical = split_words("true false ! == != < <= > >= && ||");
  const Variables& variables = chart.variables;
  std::vector<bool> boolean(variables.size());
  for (Id known = 0; known < variables.types.size(); ++known) boolean[known] = variables.types[known].boolean;
  std::vector<std::vector<Id>> flows_to(variables.size());
  each_assignment(chart, [&](Id variable, const std::string& value) {
    const std::vector<ScriptWord> words = script_words(value);
    // Of `a ? b : c`, only c tells.
    for (auto word = words.rbegin(); word != words.rend() && word->text != ":"; ++word) {
      if (std::ranges::count(kLogical, lower(word->text)) > 0) boolean[variable] = true;
      if (const Id read = variables.names.find(word->text); read != kNone) flows_to[read].push_back(variable);
    }
  });
  spread(boolean, flows_to);
  return boolean;
}

}  // namespace

void infer_variables(Statechart& chart) {
  Variables& variables = chart.variables;
  const Id given = variables.size();
  each_action(chart, [&](const Statechart::Action& action) {
    if (action.kind == Statechart::Action::Kind::kAssign) variables.names.add(action.name);
  });
  const std::vector<bool> boolean = truth_valued(chart);
  variables.initial.resize(variables.size());
  const auto declare = [&](Value range) {
    variables.types.resize(given);
    for (Id variable = given; variable < variables.size(); ++variable)
      variables.types.push_back(boolean[variable] ? ValueType{} : ValueType{false, -range, range});
    check_expressions(chart);
  };
  try {
    declare(kWideRange);
  } catch (const InputError&) {
    declare(kNarrowRange);
  }
}

Values modest_bounds(const Statechart& chart) {
  const Variables& variables = chart.variables;
  std::vector<Id> leader(variables.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto group = [&](Id variable) {
    while (leader[variable] != variable) variable = leader[variable] = leader[leader[variable]];
    return variable;
  };
  Values largest(variables.size());
  std::ranges::transform(variables.initial, largest.begin(),
                         [](Value value) { return std::max(value, -value); });
  const auto meet = [&](Id first, const std::string& text) {
    Value constant = 0;
    if (first != kNone) constant = largest[first = group(first)];
    for (const ScriptWord& word : script_words(text)) {
      constant = std::max(constant, parse_integer(word.text).value_or(0));
      const Id variable = variables.names.find(word.text);
      if (variable == kNone) continue;
      const Id other = group(variable);
      if (first == kNone) first = other;
      constant = std::max(constant, largest[other]);
      leader[other] = first;
    }
    if (first != kNone) largest[first] = constant;
  };
  each_guard(chart, [&](const std::string& guard, std::size_t /*line*/) { meet(kNone, guard); });
  each_assignment(chart, meet);
  Values bounds;
  for (Id variable = 0; variable < variables.size(); ++variable)
    bounds.push_back(2 * std::min(largest[group(variable)], kMaxValue / 4) + 1);
  each_assignment(chart, [&](Id variable, const std::string& /*value*/) { ++bounds[variable]; });
  return bounds;
}

std::vector<std::string> drop_idle_variables(Statechart& chart) {
  const Variables& variables = chart.variables;
  const auto each_read = [&](const std::string& text, auto visit) {
    for (const ScriptWord& word : script_words(text)) {
      if (const Id variable = variables.names.find(word.text); variable != kNone) visit(variable);
    }
  };
  std::vector<bool> needed(variables.size());
  each_guard(chart, [&](const std::string& guard, std::size_t /*line*/) {
    each_read(guard, [&](Id variable) { needed[variable] = true; });
  });
  std::vector<std::vector<Id>> reads(variables.size());
  each_assignment(chart, [&](Id variable, const std::string& value) {
    each_read(value, [&](Id read) { reads[variable].push_back(read); });
  });
  spread(needed, reads);
  erase_assignments(chart, [&](const std::string& name) { return !needed[variables.names.find(name)]; });

  Variables kept;
  std::vector<std::string> idle;
  for (Id variable = 0; variable < variables.size(); ++variable) {
    if (needed[variable]) {
      kept.names.add(variables.names[variable]);
      kept.types.push_back(variables.types[variable]);
      kept.initial.push_back(variables.initial[variable]);
    } else {
      idle.push_back(variables.names[variable]);
    }
  }
  chart.variables = std::move(kept);
  return idle;
}

}  // namespace misstep
