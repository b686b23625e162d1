#include "misstep/model/observable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {

void require_answers(const Model& model) {
  if (!model.has_outputs() && std::none_of(model.nodes.begin(), model.nodes.end(),
                                           [](const Model::Node& node) { return node.accepting; })) {
    throw InputError(
        {model.file},
        "this model has no outputs and marks no state as accepting, so a test could observe nothing; "
        "label its edges \"input / output\", or test through an adapter that has a probe");
  }
}

Model with_outputs(Model model) {
  if (std::none_of(model.edges.begin(), model.edges.end(),
                   [&](const Model::Edge& edge) { return edge.from == model.initial; })) {
    throw InputError(model.where(model.initial),
                     fmt::format("no transition leaves the initial state {}, so a test could observe nothing",
                                 excerpt(model.states[model.initial])));
  }
  for (const Model::Edge& edge : model.edges) {
    if (edge.input == kNone)
      throw InputError(model.where(edge), "this edge has no input, so a test cannot take it");
  }
  if (model.has_outputs()) return model;
  require_answers(model);
  model.kind = Model::Kind::kMealy;
  const Output no = model.outputs.add("0");
  const Output yes = model.outputs.add("1");
  for (Model::Edge& edge : model.edges) edge.output = model.nodes[edge.to].accepting ? yes : no;
  return model;
}

}  // namespace misstep
