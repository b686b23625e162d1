#include "misstep/spec/model_space.hpp"

namespace misstep {

std::string paired_event(std::string_view input, std::string_view output) {
  return std::string(input).append("/").append(output);
}

EdgeEvents edge_events(const Model& model, Match match) {
  if (!model.has_outputs()) match = Match::kInputs;
  EdgeEvents events;
  if (match != Match::kBoth) events.names = match == Match::kInputs ? model.inputs : model.outputs;
  for (const Model::Edge& edge : model.edges) {
    if (match == Match::kBoth) {
      events.of_edge.push_back(
          events.names.add(paired_event(model.inputs[edge.input], model.outputs[edge.output])));
    } else {
      events.of_edge.push_back(match == Match::kInputs ? edge.input : edge.output);
    }
  }
  return events;
}

ModelSpace::ModelSpace(const Model& model, Match match)
    : model_(model),
      events_(edge_events(model, match)),
      outgoing_(model),
      accepting_(accepting_states(model)) {}

void ModelSpace::moves(State state, std::vector<Move>& moves) {
  moves.clear();
  for (const Id index : outgoing_.of(state)) {
    const Model::Edge& edge = model_.edges[index];
    moves.push_back({events_.of_edge[index], edge.to, model_.has_outputs() ? edge.input : kNone});
  }
}

}  // namespace misstep
