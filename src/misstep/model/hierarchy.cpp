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

}  // namespace misstep
