#pragma once

#include <string>
#include <vector>

#include "misstep/statechart/statechart.hpp"

// Variables whose range the file does not declare.

namespace misstep {

/// Declares every variable that `chart` assigns, starting at 0 or false. A number gets the widest range in
/// which no expression can overflow. Throws `InputError` for an expression that does not compile.
void infer_variables(Statechart& chart);

/// By variable, a little more than the constants that it can meet, directly or through other variables. Past
/// that, a counter seldom does anything new.
[[nodiscard]] Values modest_bounds(const Statechart& chart);

/// Removes the variables on which no guard depends, and returns their names.
std::vector<std::string> drop_idle_variables(Statechart& chart);

/// Removes the assignments to variables for which `unwanted(name)` holds.
template <class Unwanted>
void erase_assignments(Statechart& chart, const Unwanted& unwanted) {
  const auto erase = [&](Statechart::Actions& actions) {
    std::erase_if(actions, [&](const Statechart::Action& action) {
      return action.kind == Statechart::Action::Kind::kAssign && unwanted(action.name);
    });
  };
  erase(chart.setup);
  for (Statechart::Node& node : chart.nodes) {
    erase(node.entry);
    erase(node.exit);
  }
  for (Statechart::Arrow& arrow : chart.arrows) erase(arrow.actions);
  each_action(chart, [&](Statechart::Action& action) {
    erase(action.body);
    erase(action.otherwise);
  });
}

}  // namespace misstep
