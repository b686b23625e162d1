#include "misstep/explain/by_table/automaton.hpp"

namespace misstep {

std::unique_ptr<Automaton> Automaton::expand(StateSpace& space, Id max_states, const Budget& budget) {
  auto table = std::make_unique<Automaton>();
  std::vector<State> originals;
  const auto number = [&](State original) {
    if (original >= table->numbers_.size()) table->numbers_.resize(original + 1, kNone);
    State& known = table->numbers_[original];
    if (known == kNone) {
      known = static_cast<State>(originals.size());
      originals.push_back(original);
    }
    return known;
  };
  number(space.start());
  std::vector<Move> moves;
  for (State state = 0; state < originals.size(); ++state) {
    budget.check();
    space.moves(originals[state], moves);
    for (const Move& move : moves) {
      table->moves_.push_back({move.event, number(move.to), move.input});
      table->has_inputs_ |= move.input != kNone;
    }
    if (originals.size() > max_states || table->moves_.size() / 100 > max_states) return nullptr;
    table->first_.push_back(table->moves_.size());
    table->accepting_.push_back(space.accepting(originals[state]));
  }
  table->events_ = space.events();
  table->trim();
  return table;
}

void Automaton::trim() {
  std::vector<std::vector<State>> sources(size());
  std::vector<State> waiting;
  live_ = accepting_;
  for (State state = 0; state < size(); ++state) {
    for (const Move& move : out(state)) sources[move.to].push_back(state);
    if (live_[state]) waiting.push_back(state);
  }
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    for (const State source : sources[waiting[next]]) {
      if (!live_[source]) waiting.push_back(source);
      live_[source] = true;
    }
  }
  std::vector<Move> kept;
  std::vector<std::size_t> first{0};
  for (State state = 0; state < size(); ++state) {
    for (const Move& move : out(state)) {
      if (live_[move.to] && (move.event != kNone || move.to != state)) kept.push_back(move);
    }
    first.push_back(kept.size());
  }
  moves_ = std::move(kept);
  first_ = std::move(first);
}

}  // namespace misstep
