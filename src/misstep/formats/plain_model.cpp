#include "misstep/formats/plain_model.hpp"

#include <utility>

#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/spec/expand.hpp"
#include "misstep/statechart/chart_model.hpp"
#include "misstep/statechart/lay_out.hpp"

namespace misstep {

Model plain_model(Model model, const Budget& budget) {
  if (model.statechart && (model.has_variables() || needs_interpreter(model))) {
    Model plain = lay_out(*model.statechart, {.max_states = kMaxExpandedStates}, budget).model;
    plain.undrawn = model.undrawn;
    plain.notes = std::move(model.notes);
    return plain;
  }
  model = without_modules(std::move(model));
  return model.has_variables() || model.has_stack() ? expand(model, budget).model : std::move(model);
}

Model with_state_outputs(Model model) {
  model.kind = Model::Kind::kMealy;
  model.outputs = {};
  for (State state = 0; state < model.states.size(); ++state)
    model.nodes[state].output = model.outputs.add(import::vertex_name(model.states[state]));
  for (Model::Edge& edge : model.edges) edge.output = model.nodes[edge.to].output;
  return model;
}

}  // namespace misstep
