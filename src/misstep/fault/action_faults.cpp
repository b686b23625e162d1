#include "misstep/fault/action_faults.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/fault/guard_shifts.hpp"

namespace misstep {
namespace {

using ActionKind = Statechart::Action::Kind;

// `variants(action)` gives the lists that may stand for one action. Those inside others count too.
template <class Variants>
std::vector<Statechart::Actions> with_one_replaced(const Statechart::Actions& actions,
                                                   const Variants& variants) {
  std::vector<Statechart::Actions> all;
  for (auto at = actions.begin(); at != actions.end(); ++at) {
    std::vector<Statechart::Actions> stand_ins = variants(*at);
    for (const auto part : {&Statechart::Action::body, &Statechart::Action::otherwise}) {
      for (Statechart::Actions& inner : with_one_replaced((*at).*part, variants))
        stand_ins.emplace_back(1, *at).front().*part = std::move(inner);
    }
    for (Statechart::Actions& list : stand_ins) {
      list.insert(list.begin(), actions.begin(), at);
      list.insert(list.end(), at + 1, actions.end());
      all.push_back(std::move(list));
    }
  }
  return all;
}

// Leaves `outputs` empty once they have found a place.
void replace_outputs(Statechart::Actions& actions, std::vector<std::string>& outputs) {
  Statechart::Actions kept;
  for (Statechart::Action& action : actions) {
    if (action.kind == ActionKind::kBlock) replace_outputs(action.body, outputs);
    if (action.kind != ActionKind::kOutput) {
      kept.push_back(std::move(action));
      continue;
    }
    for (std::string& text : std::exchange(outputs, {}))
      kept.push_back({.text = std::move(text), .line = action.line});
  }
  actions = std::move(kept);
}

}  // namespace

std::vector<Statechart::Actions> with_one_slip(const Statechart& chart, const Statechart::Actions& actions) {
  return with_one_replaced(actions, [&](const Statechart::Action& action) {
    std::vector<Statechart::Actions> variants;
    if (action.kind == ActionKind::kIf && !action.outside) {
      for (const GuardShift& shift : guard_shifts({{0, action.text}}, chart.variables))
        variants.emplace_back(1, action).front().text = shift.guards.front().second;
    } else if (action.kind != ActionKind::kOutput && action.kind < ActionKind::kIf) {
      variants.emplace_back();
    }
    return variants;
  });
}

Statechart::Actions likely_assignments(const Statechart& chart) {
  Statechart::Actions assignments;
  std::set<std::pair<std::string, std::string>> listed;
  const auto add = [&](const std::string& name, const std::string& text) {
    if (listed.emplace(name, replace_all(text, " ", "")).second)
      assignments.push_back({.kind = ActionKind::kAssign, .text = text, .name = name});
  };
  each_action(chart, [&](const Statechart::Action& action) {
    if (action.kind == ActionKind::kAssign) add(action.name, action.text);
  });
  for (const Statechart::Action& action : Statechart::Actions(assignments)) {
    const Id variable = chart.variables.names.find(action.name);
    const bool boolean = variable != kNone ? chart.variables.types[variable].boolean
                                           : action.text == "true" || action.text == "false";
    if (boolean) {
      for (const char* const text : {"false", "true"}) add(action.name, text);
    } else if (variable != kNone || parse_integer(action.text)) {
      for (const std::string& text : {action.name + " + 1", action.name + " - 1"}) add(action.name, text);
      for (const char* const text : {"0", "1"}) add(action.name, text);
    }
  }
  return assignments;
}

std::vector<Statechart::Actions> with_other_assignment(const Statechart::Actions& actions,
                                                       const Statechart::Actions& assignments) {
  std::set<std::string> assigned;
  std::vector<Statechart::Actions> all = with_one_replaced(actions, [&](const Statechart::Action& action) {
    std::vector<Statechart::Actions> variants;
    if (action.kind != ActionKind::kAssign) return variants;
    assigned.insert(action.name);
    for (const Statechart::Action& other : assignments) {
      if (other.name == action.name && other.text != action.text)
        variants.emplace_back(1, action).front().text = other.text;
    }
    return variants;
  });
  for (const Statechart::Action& other : assignments) {
    if (!assigned.contains(other.name)) all.emplace_back(actions).push_back(other);
  }
  return all;
}

std::vector<std::string> outputs_in(const Statechart::Actions& actions) {
  std::vector<std::string> outputs;
  for (const Statechart::Action& action : actions) {
    if (action.kind == ActionKind::kOutput) outputs.push_back(action.text);
    if (action.kind != ActionKind::kBlock) continue;
    for (std::string& inner : outputs_in(action.body)) outputs.push_back(std::move(inner));
  }
  return outputs;
}

void set_outputs(Statechart::Actions& actions, const std::vector<std::string>& outputs) {
  std::vector<std::string> left = outputs;
  replace_outputs(actions, left);
  for (std::string& text : left) actions.push_back({.text = std::move(text)});
}

}  // namespace misstep
