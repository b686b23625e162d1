#include "misstep/game/observer.hpp"

#include <algorithm>
#include <utility>

#include "misstep/model/word_set.hpp"

namespace misstep {

Observer::Observer(const Transducer& machine, const Budget& budget)
    : machine_(machine), budget_(budget), held_(machine.state_count()) {
  std::vector<State> start{machine.initial()};
  add(start);
}

bool Observer::accepting(Id node) const {
  const WordView set = states(node);
  return std::any_of(set.begin(), set.end(), [&](State state) { return machine_.accepting(state); });
}

Transducer::Moves Observer::moves(Id node) {
  if (!moves_[node]) {
    std::vector<Transducer::Move> made = expand(node);
    move_count_ += made.size();
    moves_[node] = std::move(made);
    require_memory(4 * (sets_.bytes() + move_count_ * sizeof(Transducer::Move)), budget_,
                   "the sets of states that the model may be in");
  }
  return *moves_[node];
}

Id Observer::after(Id node, Input input, Output output) {
  const Transducer::Moves all = moves(node);
  const auto found = std::lower_bound(all.begin(), all.end(), Transducer::Move{input, output, 0});
  return found != all.end() && found->input == input && found->output == output ? found->to : kNone;
}

std::vector<Output> Observer::allowed(Id node, Input input) {
  std::vector<Output> outputs;
  for (const Transducer::Move& move : moves(node, input)) outputs.push_back(move.output);
  return outputs;
}

/// The node of the sorted `states`, after adding to them what silent edges reach.
Id Observer::add(std::vector<State>& states) {
  if (machine_.is_acceptor()) {
    for (const State state : states) held_[state] = true;
    for (std::size_t at = 0; at < states.size(); ++at) {
      for (const Transducer::Move& move : on_input(machine_.moves(states[at]), kNone)) {
        if (!held_[move.to]) states.push_back(move.to);
        held_[move.to] = true;
      }
    }
    for (const State state : states) held_[state] = false;
    std::sort(states.begin(), states.end());
  }
  const Id node = sets_.add(states);
  moves_.resize(sets_.size());
  return node;
}

std::vector<Transducer::Move> Observer::expand(Id node) {
  const Word set(states(node).begin(), states(node).end());
  std::vector<Transducer::Move> all;
  for (const State state : set)
    all.insert(all.end(), machine_.moves(state).begin(), machine_.moves(state).end());
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());

  std::vector<Transducer::Move> made;
  std::vector<State> targets;
  for (const Transducer::Moves choices : by_input(all)) {
    const Input input = choices.front().input;
    const auto leaves_open = [&](State state) { return on_input(machine_.moves(state), input).empty(); };
    if (input == kNone || (!machine_.is_acceptor() && std::any_of(set.begin(), set.end(), leaves_open)))
      continue;
    for (std::size_t at = 0; at < choices.size(); ++at) {
      targets.push_back(choices[at].to);
      if (at + 1 < choices.size() && choices[at + 1].output == choices[at].output) continue;
      made.push_back({input, choices[at].output, add(targets)});
      targets.clear();
    }
  }
  return made;
}

}  // namespace misstep
