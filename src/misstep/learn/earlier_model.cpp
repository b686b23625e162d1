#include "misstep/learn/earlier_model.hpp"

#include "misstep/formats/plain_model.hpp"
#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// The model over `inputs`. One that it leaves open changes nothing, and has an output of its own.
Mealy over(const Model& model, const Names& inputs) {
  const Mealy own = to_mealy(plain_model(model));
  const Output other = own.output_count();
  Mealy machine(own.state_count(), inputs.size());
  machine.set_initial(own.initial());
  for (Input input = 0; input < inputs.size(); ++input) {
    const Input known = model.inputs.find(inputs[input]);
    for (State state = 0; state < own.state_count(); ++state) {
      const bool defined = known != kNone && own.move(state, known).defined();
      machine.set(state, input, defined ? own.move(state, known) : Mealy::Move{other, state});
    }
  }
  return machine;
}

}  // namespace

std::vector<RunTree::Node> look_for_states(Oracle& oracle, const Model& earlier, const Names& inputs) {
  const Mealy machine = minimize(over(earlier, inputs), oracle.budget()).machine;
  const AccessTree access(machine);
  const Identifiers identifiers = harmonised_identifiers(machine, oracle.budget());
  std::vector<Query> queries;
  for (const State state : access.order()) {
    const Word way = access.word(state);
    if (identifiers[state].empty()) queries.push_back({way});
    for (const Word& word : identifiers[state]) queries.push_back({joined(way, word)});
  }
  oracle.ask_all(queries);
  std::vector<RunTree::Node> nodes;
  for (const State state : access.order()) {
    if (state != machine.initial()) nodes.push_back(oracle.tree().find(access.word(state)));
  }
  return nodes;
}

}  // namespace misstep
