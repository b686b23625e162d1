#include "misstep/explain/by_table/cheapest_runs.hpp"

namespace misstep {

CheapestRuns::CheapestRuns(const Automaton& automaton, const Columns& columns, const EditRules& rules)
    : automaton_(automaton),
      columns_(columns),
      rules_(rules),
      prices_(columns.prices()),
      place_(automaton.size()) {}

void CheapestRuns::begin(WordView trace) {
  trace_ = trace;
  trail_ = {};
  restart(0);
}

void CheapestRuns::restart(State state) {
  heads_.assign(1, {state, kNone, {}});
  place_[state] = 0;
  number_lineup();
}

void CheapestRuns::number_lineup() {
  lineup_ = kNone;
  if (automaton_.has_inputs()) return;
  states_.clear();
  for (const Head& head : heads_) {
    if (head.run != heads_[0].run) return;
    states_.push_back(head.state);
  }
  lineup_ = lineups_.add(states_);
}

void CheapestRuns::unpack_lineup() {
  if (lineup_ == kNone) return;
  const Head common = heads_[0];
  heads_.clear();
  for (const State state : lineups_[std::exchange(lineup_, kNone)]) {
    place_[state] = static_cast<Id>(heads_.size());
    heads_.push_back({state, common.run, common.tie});
  }
}

void CheapestRuns::clear_cache() {
  unpack_lineup();
  lineups_ = {};
  calm_ = {};
  first_calm_.clear();
}

inline void CheapestRuns::offer(std::vector<Head>& heads, const Head& from, const StateSpace::Move& move,
                                const std::optional<Edit>& edit) {
  const Tie tie = edit ? from.tie.after(edit->op, trace_.size() - edit->at, rules_) : from.tie;
  Id& place = place_[move.to];
  if (place >= heads.size() || heads[place].state != move.to) {
    place = static_cast<Id>(heads.size());
    heads.push_back({move.to, trail_.extend(from.run, edit, move.input), tie});
  } else if (tie < heads[place].tie) {
    heads[place] = {move.to, trail_.extend(from.run, edit, move.input), tie};
    if (&heads == &heads_) revisit_.push_back(place);
  }
}

inline void CheapestRuns::insert_events(Id at, Column here) {
  const auto follow = [&](const Head head) {
    const Cost cost = here[head.state];
    for (const StateSpace::Move& move : automaton_.out(head.state)) {
      if (move.event == kNone) {
        if (here[move.to] == cost) offer(heads_, head, move, std::nullopt);
      } else if (here[move.to] + prices_.insert[move.event] == cost) {
        offer(heads_, head, move, Edit{EditOp::kInsert, at, move.event});
      }
    }
  };
  std::size_t revisited = 0;
  for (std::size_t fresh = 0; fresh < heads_.size() || revisited < revisit_.size();) {
    follow(heads_[fresh < heads_.size() ? fresh++ : revisit_[revisited++]]);
  }
  revisit_.clear();
}

void CheapestRuns::take_event(Id at, Column here, Cost increase, Column next) {
  const Id event = trace_[at];
  next_heads_.clear();
  for (const Head& head : heads_) {
    const Cost cost = here[head.state] + increase;
    for (const StateSpace::Move& move : automaton_.out(head.state)) {
      if (move.event == event) {
        if (next[move.to] == cost) offer(next_heads_, head, move, std::nullopt);
      } else if (move.event != kNone &&
                 next[move.to] + std::max(prices_.replaced[event], prices_.replacing[move.event]) == cost) {
        offer(next_heads_, head, move, Edit{EditOp::kSubstitute, at, move.event});
      }
    }
    if (next[head.state] + prices_.remove[event] == cost) {
      offer(next_heads_, head, {.to = head.state}, Edit{EditOp::kDelete, at, event});
    }
  }
  heads_.swap(next_heads_);
}

/// `kNone` if it is not cached.
inline Id CheapestRuns::lineup_after(Id lineup, Id step) const {
  if (step >= first_calm_.size()) return kNone;
  const FirstCalm& first = first_calm_[step];
  const auto way = [&](std::size_t at) {
    return (first.to[at] + 1) & -static_cast<Id>(first.from[at] == lineup);
  };
  if (const Id found = way(0) | way(1) | way(2) | way(3); found != 0) return found - 1;
  const Id* const next = calm_.find(pair_key(lineup, step));
  return next == nullptr ? kNone : *next;
}

void CheapestRuns::remember(Id lineup, Id step, Id next) {
  first_calm_.resize(columns_.step_count());
  FirstCalm& first = first_calm_[step];
  const auto way = static_cast<std::size_t>(std::ranges::find(first.from, kNone) - first.from.begin());
  if (way == first.from.size()) {
    calm_[pair_key(lineup, step)] = next;
    return;
  }
  first.from[way] = lineup;
  first.to[way] = next;
}

WordView CheapestRuns::coast(WordView steps) {
  if (lineup_ == kNone) return steps;
  Id lineup = lineup_;
  std::size_t left = steps.size();
  for (; left > 0; --left) {
    const Id next = lineup_after(lineup, steps[left - 1]);
    if (next == kNone) break;
    lineup = next;
  }
  lineup_ = lineup;
  return steps.first(left);
}

bool CheapestRuns::pass(Id at, Id step) {
  const auto [here, next, increase] = columns_.step(step);
  const Id lineup = lineup_;
  const Id run = heads_[0].run;
  unpack_lineup();
  insert_events(at, columns_[here]);
  take_event(at, columns_[here], increase, columns_[next]);
  if (heads_.empty()) {
    restart(static_cast<State>(std::ranges::min_element(columns_[next]) - columns_[next].begin()));
    return false;
  }
  number_lineup();
  if (lineup != kNone && lineup_ != kNone && heads_[0].run == run) remember(lineup, step, lineup_);
  return true;
}

std::optional<Explanation> CheapestRuns::finish(Id last, std::uint64_t cost) {
  unpack_lineup();
  insert_events(static_cast<Id>(trace_.size()), columns_[last]);
  std::erase_if(heads_, [&](const Head& head) { return !automaton_.may_end(head.state, rules_.prefix); });
  if (heads_.empty()) return std::nullopt;
  return trail_.explanation(std::ranges::min(heads_, {}, &Head::tie).run, cost);
}

}  // namespace misstep
