#include "misstep/model/mealy.hpp"

#include <algorithm>

namespace misstep {

Id Mealy::output_count() const {
  Id count = 0;
  for (const Move& move : moves_) {
    if (move.defined()) count = std::max(count, move.output + 1);
  }
  return count;
}

bool Mealy::complete() const {
  return std::all_of(moves_.begin(), moves_.end(), [](const Move& move) { return move.defined(); });
}

State Mealy::add_state() {
  moves_.resize(moves_.size() + inputs_);
  return states_++;
}

Word Mealy::run(State from, WordView word) const {
  Word outputs;
  outputs.reserve(word.size());
  for (const Input input : word) {
    const Move& next = move(from, input);
    if (!next.defined()) break;
    outputs.push_back(next.output);
    from = next.to;
  }
  return outputs;
}

State Mealy::after(State from, WordView word) const {
  for (std::size_t at = 0; at < word.size() && from != kNone; ++at) from = move(from, word[at]).to;
  return from;
}

Mealy changed(Mealy machine, std::span<const Change> changes) {
  for (const Change& change : changes) {
    while (machine.state_count() <= std::max(change.state, change.move.to)) machine.add_state();
    machine.set(change.state, change.input, change.move);
  }
  return machine;
}

AccessTree::AccessTree(const Mealy& machine, State root) : links_(machine.state_count()), order_{root} {
  links_[root].depth = 0;
  for (std::size_t next = 0; next < order_.size(); ++next) {
    const State from = order_[next];
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State to = machine.move(from, input).to;
      if (to == kNone || reaches(to)) continue;
      links_[to] = {from, input, depth(from) + 1};
      order_.push_back(to);
    }
  }
}

Word AccessTree::word(State state) const {
  Word inputs(depth(state));
  for (auto at = inputs.rbegin(); at != inputs.rend(); ++at, state = parent(state)) *at = input(state);
  return inputs;
}

Mealy reachable_part(const Mealy& machine) {
  const AccessTree tree(machine);
  std::vector<State> number(machine.state_count(), kNone);
  Mealy part(0, machine.input_count());
  for (const State state : tree.order()) number[state] = part.add_state();
  for (const State state : tree.order()) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const Mealy::Move& move = machine.move(state, input);
      if (move.defined()) part.set(number[state], input, {move.output, number[move.to]});
    }
  }
  return part;
}

}  // namespace misstep
