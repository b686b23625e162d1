#include "support/choices.hpp"

#include <algorithm>
#include <utility>

namespace misstep {

Model random_choices(const Shape& shape, Id most_choices, Random& random) {
  Model model = named(Mealy(shape.states, shape.inputs), shape.outputs);
  for (State state = 0; state < shape.states; ++state) {
    for (Input input = 0; input < shape.inputs; ++input) {
      if (!random.chance(shape.defined)) continue;
      std::set<std::pair<Output, State>> moves;
      for (Id left = 1 + random.below(most_choices); left > 0; --left) {
        moves.insert({random.below(shape.outputs), random.below(shape.states)});
      }
      for (const auto& [output, to] : moves) model.edges.push_back({state, to, input, output});
    }
  }
  return model;
}

StateSet states_after(const Model& model, const StateSet& states, Input input, Output output) {
  StateSet after;
  for (const Model::Edge& edge : model.edges) {
    if (edge.input == input && edge.output == output && states.contains(edge.from)) after.insert(edge.to);
  }
  return after;
}

bool all_define(const Model& model, const StateSet& states, Input input) {
  return std::all_of(states.begin(), states.end(), [&](State state) {
    return std::any_of(model.edges.begin(), model.edges.end(),
                       [&](const Model::Edge& edge) { return edge.from == state && edge.input == input; });
  });
}

bool can_answer(const Model& model, WordView inputs, WordView outputs) {
  StateSet states{model.initial};
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    states = states_after(model, states, inputs[at], outputs[at]);
  }
  return !states.empty();
}

}  // namespace misstep
