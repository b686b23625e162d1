#include "misstep/explain/by_table/sparse_errors.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace misstep {
namespace {

constexpr std::size_t kMostCells = std::size_t{1} << 24;
/// With more work than this for each event and each move of the automaton, the column program is quicker.
constexpr std::uint64_t kWorkPerEvent = 20;
constexpr std::uint64_t kWorkPerMove = 50;

std::size_t event_numbers(const Automaton& automaton, const EditRules& rules) {
  return std::max<std::size_t>(automaton.events().size() + 1, rules.event_prices.size());
}

Cost common_divisor(const EditRules& rules) {
  Cost divisor = 0;
  for (Id event = 0; event <= rules.event_prices.size(); ++event) {
    for (const EditOp op : rules.prefer) divisor = std::gcd(divisor, rules.price(op, event).value_or(0));
  }
  return std::max<Cost>(divisor, 1);
}

}  // namespace

bool SparseErrors::suits(const Automaton& automaton, const EditRules& rules) {
  if (automaton.size() * event_numbers(automaton, rules) > kMostCells) return false;
  Word last_source(automaton.events().size(), kNone);
  for (State state = 0; state < automaton.size(); ++state) {
    for (const StateSpace::Move& move : automaton.out(state)) {
      if (move.event == kNone || std::exchange(last_source[move.event], state) == state) return false;
    }
  }
  return true;
}

SparseErrors::SparseErrors(const Automaton& automaton, const EditRules& rules)
    : automaton_(automaton),
      rules_(rules),
      unit_(common_divisor(rules)),
      width_(event_numbers(automaton, rules)),
      next_(automaton.size() * width_, kNone),
      sources_(automaton.size()),
      targets_(width_),
      seen_(automaton.size() + 1),
      best_tail_(automaton.size()) {
  for (State state = 0; state < automaton.size(); ++state) {
    if (automaton.may_end(state, rules.prefix)) ends_.push_back(state);
    for (const StateSpace::Move& move : automaton.out(state)) {
      next_[state * width_ + move.event] = move.to;
      sources_[move.to].push_back({state, move.event});
    }
  }
  for (State state = 0; state < automaton.size(); ++state) {
    for (const Source source : sources_[state]) {
      Word& targets = targets_[source.event];
      if (targets.empty() || targets.back() != state) targets.push_back(state);
    }
  }
}

bool SparseErrors::worn_out() const {
  return lost_ || work_ > kWorkPerEvent * at_ + kWorkPerMove * (automaton_.move_count() + automaton_.size());
}

/// Goes on from `state` until an event has no move or the trace ends, and returns the state there.
State SparseErrors::walk(State state) {
  const Id floor = last_floor();
  const State* const next = next_.data();
  const std::size_t width = width_;
  std::size_t at = at_;
  for (; at < trace_.size() && next[state * width + trace_[at]] != kNone; ++at) {
    place(at) = {state, floor};
    state = next[state * width + trace_[at]];
  }
  place(at_ = at) = {state, floor};
  return state;
}

/// Moves the possible states over `event`. None stands for all.
void SparseErrors::narrow(Id event) {
  if (possible_.empty()) {
    possible_ = targets_[event];
    return;
  }
  work_ += possible_.size();
  const std::uint64_t round = seen_[0] = ++round_;
  std::size_t kept = 0;
  for (const State state : possible_) {
    const State to = next_[state * width_ + event];
    possible_[kept] = to;
    kept += std::exchange(seen_[static_cast<State>(to + 1)], round) != round ? 1 : 0;
  }
  possible_.resize(kept);
}

/// After an event that has no move, goes on to a place where one state is cheapest, and returns it. `kNone`
/// if the trace ends first.
State SparseErrors::recover() {
  possible_.clear();
  for (++at_;;) {
    if (possible_.empty()) floors_.push_back({floors_.back().cost + 1});
    place(at_) = {kNone, last_floor()};
    if (at_ == trace_.size() || worn_out()) return kNone;
    if (possible_.size() != 1) {
      narrow(trace_[at_++]);
    } else if (connect(possible_, floors_.back().cost)) {
      return possible_[0];
    } else {
      possible_.clear();
    }
  }
}

inline void SparseErrors::offer(std::vector<Tail>& tails, std::size_t at, Tail tail,
                                const std::optional<Edit>& edit) {
  const Place known = place(at);
  const Id before = floors_[known.floor].cost + (known.state != kNone && known.state != tail.state ? 1 : 0);
  if (before + tail.cost + (edit ? 1 : 0) > allowed_) return;
  if (edit) {
    if (!rules_.price(edit->op)) return;
    tail.cost += price_of(*edit, trace_, rules_) / unit_;
    if (before + tail.cost > allowed_) return;
    tail.tie = tail.tie.after(edit->op, trace_.size() - edit->at, rules_);
  }
  Id& best = best_tail_[tail.state];
  if (best < tails.size() && tails[best].state == tail.state) {
    if (std::tie(tails[best].cost, tails[best].tie) <= std::tie(tail.cost, tail.tie)) return;
    tails[best].state = kNone;
  }
  if (edit) links_.push_back({*edit, std::exchange(tail.first_edit, static_cast<Id>(links_.size()))});
  best = static_cast<Id>(tails.size());
  tails.push_back(tail);
}

/// Extends `tail` back over the event at `at`.
void SparseErrors::step_back(std::size_t at, const Tail& tail) {
  const Id event = trace_[at];
  const bool may_edit = floors_[place(at).floor].cost + tail.cost < allowed_;
  for (const Source source : sources_[tail.state]) {
    const Tail longer{source.state, tail.cost, tail.first_edit, tail.tie};
    if (source.event == event) {
      offer(earlier_, at, longer, std::nullopt);
    } else if (may_edit) {
      offer(earlier_, at, longer, Edit{EditOp::kSubstitute, static_cast<Id>(at), source.event});
    }
  }
  if (may_edit) offer(earlier_, at, tail, Edit{EditOp::kDelete, static_cast<Id>(at), event});
}

/// Whether a run of that `cost` gets to one of `ends` here. If so, the best one becomes the last
/// floor.
bool SparseErrors::connect(std::span<const State> ends, Id cost) {
  allowed_ = cost;
  tails_.clear();
  links_.clear();
  for (const State end : ends) offer(tails_, at_, {end, 0, kNone, {}}, std::nullopt);
  std::optional<Floor> best;
  Id best_edits = kNone;
  for (std::size_t at = at_; !tails_.empty(); --at) {
    const Floor& floor = floors_[place(at).floor];
    for (std::size_t next = 0; next < tails_.size(); ++next) {
      const Tail tail = tails_[next];
      if (tail.state == kNone) continue;
      work_ += sources_[tail.state].size() + 1;
      if (tail.state == place(at).state) {
        const Tie tie{floor.tie.rank + tail.tie.rank, floor.tie.earliness + tail.tie.earliness};
        if (best && best->tie <= tie) continue;
        best = {cost, floor.run, tie};
        best_edits = tail.first_edit;
      } else if (floor.cost + tail.cost < cost) {
        for (const Source source : sources_[tail.state]) {
          offer(tails_, at, {source.state, tail.cost, tail.first_edit, tail.tie},
                Edit{EditOp::kInsert, static_cast<Id>(at), source.event});
        }
      }
    }
    if (at == 0) break;
    lost_ = at_ - at + 1 == kMemory || worn_out();
    if (lost_) return false;
    earlier_.clear();
    for (const Tail& tail : tails_) {
      if (tail.state != kNone && tail.state != place(at).state) step_back(at - 1, tail);
    }
    tails_.swap(earlier_);
  }
  if (!best) return false;
  for (; best_edits != kNone; best_edits = links_[best_edits].next)
    best->run = trail_.extend(best->run, links_[best_edits].edit, kNone);
  floors_.push_back(*best);
  return true;
}

Explanation SparseErrors::explanation() const {
  Explanation found = trail_.explanation(floors_.back().run, std::uint64_t{floors_.back().cost} * unit_);
  if (!automaton_.has_inputs()) return found;
  State state = 0;
  for (const Id event : corrected(trace_, found.edits)) {
    const StateSpace::Move move = *std::ranges::find(automaton_.out(state), event, &StateSpace::Move::event);
    found.inputs.push_back(move.input);
    state = move.to;
  }
  return found;
}

std::optional<Explanation> SparseErrors::explain(WordView trace, std::uint64_t& lower_bound,
                                                 const Budget& budget) {
  trace_ = trace;
  at_ = work_ = 0;
  lost_ = false;
  floors_.assign(1, {});
  trail_ = {};
  State state = walk(0);
  while (at_ < trace.size() && !worn_out()) {
    lower_bound = (std::uint64_t{floors_.back().cost} + 1) * unit_;
    budget.check();
    state = recover();
    if (state != kNone) state = walk(state);
  }
  if (state != kNone && at_ == trace.size() && automaton_.may_end(state, rules_.prefix)) return explanation();
  for (Id cost = floors_.back().cost + (state == kNone ? 0 : 1); !worn_out(); ++cost) {
    lower_bound = std::uint64_t{cost} * unit_;
    budget.check();
    if (connect(ends_, cost)) return explanation();
    ++work_;
  }
  return std::nullopt;
}

}  // namespace misstep
