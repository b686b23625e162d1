#include "misstep/game/transducer.hpp"

#include <algorithm>
#include <utility>

namespace misstep {
namespace {

std::vector<Id> renumber(const Names& own, Names& shared) {
  std::vector<Id> numbers;
  numbers.reserve(own.size());
  for (const std::string& name : own.all()) numbers.push_back(shared.add(name));
  return numbers;
}

}  // namespace

Transducer::Transducer(const Model& model, Alphabets& names)
    : first_(model.states.size() + 1),
      accepting_(accepting_states(model)),
      initial_(model.initial),
      is_acceptor_(!model.has_outputs()) {
  const std::vector<Input> inputs = renumber(model.inputs, names.inputs);
  const std::vector<Output> outputs = renumber(model.outputs, names.outputs);
  const Outgoing outgoing(model);
  moves_.reserve(model.edges.size());
  for (State state = 0; state < state_count(); ++state) {
    for (const Id number : outgoing.of(state)) {
      const Model::Edge& edge = model.edges[number];
      moves_.push_back({edge.input == kNone ? kNone : inputs[edge.input],
                        is_acceptor_ ? 0 : outputs[edge.output], edge.to});
    }
    const auto own = moves_.begin() + first_[state];
    std::sort(own, moves_.end());
    moves_.erase(std::unique(own, moves_.end()), moves_.end());
    first_[state + 1] = moves_.size();
  }
}

bool Transducer::deterministic() const {
  for (State state = 0; state < state_count(); ++state) {
    Input last = kNone;
    for (const Move& move : moves(state)) {
      if (move.input == kNone || std::exchange(last, move.input) == move.input) return false;
    }
  }
  return true;
}

Transducer::Moves on_input(Transducer::Moves moves, Input input) {
  const auto [first, last] = std::equal_range(moves.begin(), moves.end(), Transducer::Move{.input = input},
                                              [](const auto& a, const auto& b) { return a.input < b.input; });
  return {first, last};
}

std::vector<Transducer::Moves> by_input(Transducer::Moves moves) {
  std::vector<Transducer::Moves> pieces;
  for (std::size_t first = 0, last = 0; first < moves.size(); first = last) {
    while (last < moves.size() && moves[last].input == moves[first].input) ++last;
    pieces.push_back(moves.subspan(first, last - first));
  }
  return pieces;
}

}  // namespace misstep
