#include "misstep/explain/liveness.hpp"

#include <queue>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/explain/flat_map.hpp"

namespace misstep {

Liveness::Known& Liveness::known(State state) {
  if (state >= known_.size()) known_.resize(state + 1);
  return known_[state];
}

bool Liveness::can_finish(State state, const Budget& budget) {
  // Depth first gets through wide concurrency; breadth first is not lured down an endless branch.
  if (known(state) == Known::kNothing) search(state, true, 20'000, budget);
  if (known(state) == Known::kNothing) search(state, false, 500'000, budget);
  if (known(state) == Known::kNothing) throw OutOfBudget("cannot tell whether a run can be finished");
  return known(state) == Known::kLive;
}

Id Liveness::unfinished_views(State state) {
  Id unfinished = 0;
  for (Id view = 0; view < space_.view_count(); ++view) {
    if (!space_.view(view).accepting(space_.seen_in(view, state))) ++unfinished;
  }
  return unfinished;
}

void Liveness::search(State from, bool deep, std::size_t limit, const Budget& budget) {
  struct Visit {
    State state;
    Id parent;
  };
  std::vector<Visit> visits;
  FlatMap<bool> met;
  std::priority_queue<std::pair<std::uint64_t, Id>> waiting;
  const auto meet = [&](State state, Id parent) {
    if (known(state) == Known::kDead || std::exchange(met[state], true)) return;
    const auto number = static_cast<Id>(visits.size());
    visits.push_back({state, parent});
    waiting.emplace(deep ? pair_key(~unfinished_views(state), number) : ~number, number);
  };
  std::vector<StateSpace::Move> moves;
  for (meet(from, kNone); !waiting.empty();) {
    budget.check();
    if (visits.size() > limit) return;
    Id number = waiting.top().second;
    waiting.pop();
    const State state = visits[number].state;
    if (known(state) == Known::kLive || space_.accepting(state)) {
      for (; number != kNone; number = visits[number].parent) known(visits[number].state) = Known::kLive;
      return;
    }
    space_.moves(state, moves);
    for (const StateSpace::Move& move : moves) meet(move.to, number);
  }
  for (const Visit& visit : visits) known(visit.state) = Known::kDead;
}

}  // namespace misstep
