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

Model with_state_outputs(Model model, bool behind_own) {
  const bool both = behind_own && model.has_outputs();
  const Names own = std::exchange(model.outputs, {});
  model.kind = Model::Kind::kMealy;
  for (Model::Edge& edge : model.edges) {
    const std::string name(import::vertex_name(model.states[edge.to]));
    edge.output = model.outputs.add(both ? own[edge.output] + " @ " + name : name);
  }
  return model;
}

}  // namespace misstep
