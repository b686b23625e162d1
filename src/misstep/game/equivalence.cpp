#include "misstep/game/equivalence.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "misstep/model/trail.hpp"

namespace misstep {
namespace {

/// Classes of the states of two machines, and of `kNone`: where an acceptor is after a missing edge.
class Merged {
 public:
  Merged(Id first_states, Id second_states)
      : offset_(first_states), parent_(first_states + second_states + 1) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// Merges a state of the first machine with one of the second, and says whether they were apart.
  bool merge(State p, State q) {
    const Id a = root(p == kNone ? 0 : 1 + p);
    const Id b = root(q == kNone ? 0 : 1 + offset_ + q);
    parent_[a] = b;
    return a != b;
  }

 private:
  Id root(Id item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  Id offset_;
  std::vector<Id> parent_;
};

Transducer::Moves moves_of(const Transducer& machine, State state) {
  return state == kNone ? Transducer::Moves() : machine.moves(state);
}

bool accepts(const Transducer& machine, State state) { return state != kNone && machine.accepting(state); }

Input next_input(Transducer::Moves moves) { return moves.empty() ? kNone : moves.front().input; }

/// Removes the first of `moves` and returns it, if it takes `input`. Otherwise returns a move to `kNone`.
Transducer::Move take(Transducer::Moves& moves, Input input) {
  if (next_input(moves) != input) return {.output = kNone};
  return std::exchange(moves, moves.subspan(1)).front();
}

}  // namespace

std::optional<Word> first_difference(const Transducer& a, const Transducer& b, const Budget& budget) {
  Merged merged(a.state_count(), b.state_count());
  merged.merge(a.initial(), b.initial());
  std::vector<std::pair<State, State>> pairs{{a.initial(), b.initial()}};
  Trail trail;
  trail.add(kNone, kNone);
  for (Id pair = 0; pair < pairs.size(); ++pair) {
    budget.check();
    const auto [p, q] = pairs[pair];
    if (a.is_acceptor() && accepts(a, p) != accepts(b, q)) return trail.word(pair);
    for (auto from_p = moves_of(a, p), from_q = moves_of(b, q); !from_p.empty() || !from_q.empty();) {
      const Input input = std::min(next_input(from_p), next_input(from_q));
      const Transducer::Move one = take(from_p, input);
      const Transducer::Move other = take(from_q, input);
      if (!a.is_acceptor() && one.output != other.output) return trail.word(pair, input);
      if (!merged.merge(one.to, other.to)) continue;
      pairs.emplace_back(one.to, other.to);
      trail.add(pair, input);
    }
  }
  return std::nullopt;
}

}  // namespace misstep
