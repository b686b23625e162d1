#include "misstep/identify/minimal_model.hpp"

#include <algorithm>

#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/identify/pairs.hpp"
#include "misstep/identify/splitting_tree.hpp"

namespace misstep {

Mealy telling_table(const PlainModel& model) {
  Mealy machine = to_mealy(model);
  if (model.kind == Model::Kind::kMealy) return machine;
  const std::vector<bool> accepting = accepting_states(model);
  Mealy wider(machine.state_count(), machine.input_count() + 1);
  wider.set_initial(machine.initial());
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input)
      wider.set(state, input, machine.move(state, input));
    wider.set(state, machine.input_count(),
              {model.has_outputs() ? model.nodes[state].output : Output{accepting[state]}, state});
  }
  return wider;
}

Model minimal_model(const PlainModel& model, const Budget& budget) {
  const Minimized minimized = minimize(telling_table(model), budget);
  const Outgoing outgoing(model);
  Model minimal{.file = model.file,
                .kind = model.kind,
                .inputs = model.inputs,
                .outputs = model.outputs,
                .texts = model.texts};
  for (const State original : minimized.original) {
    const State state = minimal.add_state(model.states[original]);
    minimal.nodes[state] = model.nodes[original];
    for (const Id index : outgoing.of(original)) {
      Model::Edge edge = model.edges[index];
      if (outgoing.of(original, edge.input).front() != index) continue;
      edge.from = state;
      edge.to = minimized.state_of[edge.to];
      minimal.edges.push_back(edge);
    }
  }
  // With no state marked a run may end anywhere, so a marked state stays even if none can be reached.
  const auto marked = [](const Model::Node& node) { return node.accepting; };
  const auto first = std::find_if(model.nodes.begin(), model.nodes.end(), marked);
  if (first != model.nodes.end() && !model.has_outputs() &&
      std::none_of(minimal.nodes.begin(), minimal.nodes.end(), marked)) {
    const State state = minimal.add_state(model.states[static_cast<State>(first - model.nodes.begin())]);
    minimal.nodes[state] = *first;
  }
  return minimal;
}

std::optional<Word> separating_word(const PlainModel& model, State p, State q, const Budget& budget) {
  const Mealy machine = telling_table(model);
  const Input own = model.inputs.size();
  if (own < machine.input_count() && machine.move(p, own).output != machine.move(q, own).output)
    return Word();
  return machine.complete() ? SplittingTree(machine, budget).separate(p, q)
                            : shortest_separating(machine, p, machine, q, budget);
}

std::vector<Word> separating_set(const PlainModel& model, const Budget& budget) {
  std::vector<Word> words = characterisation_set(telling_table(model), budget);
  for (Word& word : words) std::erase(word, model.inputs.size());
  return words;
}

}  // namespace misstep
