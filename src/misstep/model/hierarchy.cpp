#include "misstep/model/hierarchy.hpp"

#include <utility>

namespace misstep {

Hierarchy single_module(Model model) {
  Hierarchy hierarchy{.kind = model.kind, .variables = model.variables};
  std::vector<Id> inner(model.states.size(), kNone);
  hierarchy.modules.push_back({std::move(model), std::move(inner)});
  return hierarchy;
}

double flat_size(const Hierarchy& hierarchy) {
  std::vector<double> sizes;
  std::vector<double> exits;
  for (const auto& [model, inner, path] : hierarchy.modules) {
    const auto exits_of = [&, &inside = inner](State state) {
      return inside[state] == kNone ? 1 : exits[inside[state]];
    };
    const std::vector<bool> accepting = accepting_states(model);
    double size = 0;
    double own_exits = 0;
    for (State state = 0; state < model.states.size(); ++state) {
      size += 1 + (inner[state] == kNone ? 0 : sizes[inner[state]]);
      if (accepting[state]) own_exits += exits_of(state);
    }
    for (const Model::Edge& edge : model.edges) size += exits_of(edge.from);
    sizes.push_back(size);
    exits.push_back(own_exits);
  }
  return sizes.back();
}

bool may_have_choices(const Hierarchy& hierarchy) {
  std::vector<Names> at_exits;  // by module: the inputs that it takes itself where it can be left
  for (const auto& [model, inner, path] : hierarchy.modules) {
    if (!is_deterministic(model)) return true;
    const std::vector<bool> accepting = accepting_states(model);
    Names own;
    for (const Model::Edge& edge : model.edges) {
      const std::string& input = model.inputs[edge.input];
      if (inner[edge.from] != kNone && at_exits[inner[edge.from]].find(input) != kNone) return true;
      if (accepting[edge.from]) own.add(input);
    }
    for (State state = 0; state < inner.size(); ++state) {
      if (inner[state] == kNone || !accepting[state]) continue;
      for (const std::string& input : at_exits[inner[state]].all()) own.add(input);
    }
    at_exits.push_back(std::move(own));
  }
  return false;
}

}  // namespace misstep
