#include "misstep/formats/import/diagram_variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/import/constants.hpp"
#include "misstep/formats/import/label.hpp"
#include "misstep/statechart/chart_inputs.hpp"
#include "misstep/statechart/lay_out.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep::import {
namespace {

/// Enough to take the arrows of a drawn chart, and few enough for reading to stay quick.
constexpr Id kMostTriedStates = 5'000;
constexpr std::size_t kMostTriedStarts = 20;

/// What `action` assigns: empty for `n++`, and nothing for prose.
std::optional<Tokens> assigned_value(const std::string& action) {
  const std::size_t sign = action.find('=');
  return sign == std::string::npos ? Tokens{} : as_expression(action.substr(sign + 1));
}

/// By arrow, whether some run takes it. Nothing if there are too many runs to tell.
std::optional<std::vector<bool>> live_arrows(const Statechart& chart) {
  std::vector<bool> live(chart.arrows.size());
  const ChartStep start = Interpreter(chart).start();
  if (start.kind != ChartStep::Kind::kTaken) return std::nullopt;
  const ChartLayout layout = lay_out(chart, {.max_states = kMostTriedStates});
  for (const Id arrow : start.arrows) live[arrow] = true;
  for (const std::vector<Id>& arrows : layout.arrows) {
    for (const Id arrow : arrows) live[arrow] = true;
  }
  if (layout.configurations.size() >= kMostTriedStates) return std::nullopt;
  return live;
}

/// By variable, whether an action may give it another value than it starts with. Constants count as changing.
std::vector<bool> changing_variables(const Statechart& chart) {
  const Variables& variables = chart.variables;
  const Values start = Interpreter(chart).start().to.values;
  std::vector<bool> changes;
  for (const ValueType& type : variables.types) changes.push_back(type.low == type.high);
  each_action(chart, [&](const Statechart::Action& action) {
    const Id variable = variables.names.find(action.name);
    if (variable != kNone && lower(action.text) != variables.spell(variable, start[variable]))
      changes[variable] = true;
  });
  return changes;
}

}  // namespace

std::string assigned_by(std::string_view action) {
  if (action.starts_with("++") || action.starts_with("--")) return std::string(trim(action.substr(2)));
  const std::string name(action.begin(), std::find_if_not(action.begin(), action.end(), is_word));
  const std::string_view rest = trim(action.substr(name.size()));
  const bool assigns = rest == "++" || rest == "--" || (rest.starts_with('=') && !rest.starts_with("==")) ||
                       (rest.size() > 1 && rest[1] == '=' &&
                        std::string_view("+-*/%:").find(rest[0]) != std::string_view::npos);
  return assigns ? name : "";
}

std::optional<Tokens> as_expression(const std::string& text) {
  try {
    Tokens tokens = read_expression(decode_entities(text), Language::kOurs, {});
    const auto side_by_side = [](const std::string& a, const std::string& b) {
      return is_word(a[0]) && is_word(b[0]);
    };
    if (std::adjacent_find(tokens.begin(), tokens.end(), side_by_side) == tokens.end()) return tokens;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::set<std::string> own_variables(const std::vector<LabelPart>& guards,
                                    const std::vector<LabelPart>& actions, std::set<std::string> known,
                                    const std::set<std::string>& outside) {
  std::multimap<std::string, std::optional<Tokens>> values;
  for (const LabelPart& action : actions) {
    if (const std::string name = assigned_by(action.text); !name.empty())
      values.emplace(name, assigned_value(action.text));
  }
  std::vector<std::string> open;
  for (const LabelPart& guard : guards) {
    for (std::string& token : as_expression(guard.text).value_or(Tokens{})) open.push_back(std::move(token));
  }
  std::multimap<std::string, std::string> read_by;
  std::vector<std::string> unknown(outside.begin(), outside.end());
  for (std::size_t i = 0; i < open.size(); ++i) {
    const std::string name = open[i];
    if (!is_variable(name) || !known.insert(name).second) continue;
    if (!values.contains(name)) unknown.push_back(name);
    for (auto [value, last] = values.equal_range(name); value != last; ++value) {
      if (!value->second) unknown.push_back(name);
      for (const std::string& token : value->second.value_or(Tokens{}))
        open.push_back(read_by.emplace(token, name)->first);
    }
  }
  for (std::size_t i = 0; i < unknown.size(); ++i) {
    if (known.erase(unknown[i]) == 0) continue;
    for (auto [reader, last] = read_by.equal_range(unknown[i]); reader != last; ++reader)
      unknown.push_back(reader->second);
  }
  return known;
}

void require_constants(const std::vector<LabelPart>& guards, const std::vector<LabelPart>& actions,
                       const std::set<std::string>& known, const std::string& file) {
  std::set<std::string> assigned;
  std::set<std::string> counters;
  std::vector<std::pair<Tokens, std::size_t>> uses;
  for (const LabelPart& action : actions) {
    const std::string name = assigned_by(action.text);
    std::optional<Tokens> value = name.empty() ? std::nullopt : assigned_value(action.text);
    assigned.insert(name);
    if (!value) continue;
    if (action.text.find_first_of("+-") != std::string::npos) counters.insert(name);
    value->push_back(name);
    uses.emplace_back(std::move(*value), action.line);
  }
  for (const LabelPart& guard : guards)
    uses.emplace_back(as_expression(guard.text).value_or(Tokens{}), guard.line);
  std::set<std::string> constants = known;
  const auto is_missing = [&](const std::string& token) {
    return is_variable(token) && !known.contains(token) && !assigned.contains(token) &&
           looks_like_constant(token);
  };
  for (const auto& [tokens, line] : uses)
    std::ranges::copy_if(tokens, std::inserter(constants, constants.end()), is_missing);
  const std::set<std::string> own = own_variables(guards, actions, constants, {});
  for (const auto& [tokens, line] : uses) {
    const auto missing = std::ranges::find_if(tokens, is_missing);
    const auto is_counter = [&](const std::string& token) {
      return counters.contains(token) && own.contains(token);
    };
    if (missing == tokens.end() || std::ranges::none_of(tokens, is_counter)) continue;
    throw InputError(
        {file, line},
        fmt::format(
            "the constant {0} has no value; declare it in a comment, as in \"const: {0} = 3\", or give "
            "it with `constant {0}=3`. If it is outside data, write it as {0}()",
            printable(*missing)));
  }
}

std::set<std::string> variables_set_elsewhere(Statechart chart) {
  if (chart.declared || chart.variables.size() == 0) return {};
  find_inputs(chart);
  const std::optional<std::vector<bool>> live = live_arrows(chart);
  if (!live) return {};
  const std::vector<bool> changes = changing_variables(chart);
  std::set<std::string> doubtful;
  std::set<std::pair<Id, Value>> starts;
  for (Id arrow = 0; arrow < chart.arrows.size(); ++arrow) {
    const std::vector<ScriptWord> words =
        script_words((*live)[arrow] ? "" : std::string_view(chart.arrows[arrow].guard));
    Value largest = 0;
    for (const ScriptWord& word : words) {
      const Id constant = chart.variables.names.find(word.text);
      largest = std::max(largest, constant != kNone ? chart.variables.initial[constant]
                                                    : parse_integer(word.text).value_or(0));
    }
    for (const ScriptWord& word : words) {
      const Id variable = chart.variables.names.find(word.text);
      if (variable != kNone && !changes[variable]) doubtful.emplace(word.text);
      for (const Value value : {Value{1}, largest, std::min(largest, kMaxValue - 1) + 1}) {
        if (variable != kNone && value != chart.variables.initial[variable] &&
            chart.variables.types[variable].contains(value) && starts.size() < kMostTriedStarts) {
          starts.emplace(variable, value);
        }
      }
    }
  }
  for (const auto& [variable, value] : starts) {
    chart.variables.initial[variable] = value;
    const std::vector<bool> other = live_arrows(chart).value_or(*live);
    chart.variables.initial[variable] = 0;
    if (!std::ranges::equal(other, *live, std::less_equal{}))
      doubtful.insert(chart.variables.names[variable]);
  }
  return doubtful;
}

}  // namespace misstep::import
