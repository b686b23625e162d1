#include "misstep/spec/configuration_space.hpp"

#include <array>

namespace misstep {

ConfigurationSpace::ConfigurationSpace(const Model& model, Match match)
    : stepper_(model), events_(edge_events(model, match)), controls_(stepper_.variables()) {
  states_.add(std::array{controls_.add(model.initial, stepper_.variables().initial), kNone});
}

void ConfigurationSpace::moves(State state, std::vector<Move>& moves) {
  const Model& model = stepper_.model();
  const Id control = states_[state][0];
  const Id stack = states_[state][1];
  const Values values = controls_.values(control);
  Values after;
  moves.clear();
  for (const Id index : stepper_.outgoing().of(controls_.state(control))) {
    const Model::Edge& edge = model.edges[index];
    if (edge.pop != kNone && (stack == kNone || stacks_[stack][0] != edge.pop)) continue;
    if (!stepper_.step_values(index, values, after)) continue;
    const Id popped = edge.pop == kNone ? stack : stacks_[stack][1];
    const Id pushed = edge.push == kNone ? popped : stacks_.add(std::array{edge.push, popped});
    moves.push_back({events_.of_edge[index], states_.add(std::array{controls_.add(edge.to, after), pushed}),
                     model.has_outputs() ? edge.input : kNone});
  }
}

bool ConfigurationSpace::accepting(State state) {
  return stepper_.accepting(controls_.state(states_[state][0])) &&
         (!stepper_.model().end_empty || states_[state][1] == kNone);
}

bool ConfigurationSpace::has_at_most(Id most) {
  std::vector<Move> unused;
  for (State state = 0; state < states_.size() && states_.size() <= most; ++state) moves(state, unused);
  return states_.size() <= most;
}

}  // namespace misstep
