#include "misstep/formats/plain_model.hpp"

#include <utility>

#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/spec/expand.hpp"

namespace misstep {

Model plain_model(Model model, const Budget& budget) {
  model = without_modules(std::move(model));
  return model.has_variables() || model.has_stack() ? expand(model, budget).model : std::move(model);
}

Model with_state_outputs(Model model) {
  model.kind = Model::Kind::kMealy;
  model.outputs = {};
  Word outputs;
  for (const std::string& state : model.states.all())
    outputs.push_back(model.outputs.add(import::vertex_name(state)));
  for (Model::Edge& edge : model.edges) edge.output = outputs[edge.to];
  for (Model::Node& node : model.nodes) node.output = kNone;
  return model;
}

}  // namespace misstep
