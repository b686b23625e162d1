#include "misstep/explain/cheapest_runs.hpp"

namespace misstep {

CheapestRuns::CheapestRuns(const Automaton& automaton, const EditRules& rules, WordView trace)
    : automaton_(automaton),
      rules_(rules),
      trace_(trace),
      insertion_(rules.price(EditOp::kInsert).value_or(kNever)),
      deletion_(rules.price(EditOp::kDelete).value_or(kNever)),
      substitution_(rules.price(EditOp::kSubstitute).value_or(kNever)),
      place_(automaton.size()) {}

void CheapestRuns::restart(State state) {
  heads_.assign(1, {state, kNone, {}});
  place_[state] = 0;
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
      } else if (here[move.to] + insertion_ == cost) {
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

bool CheapestRuns::pass(Id at, Column here, Cost increase, Column next) {
  insert_events(at, here);
  const Id event = trace_[at];
  next_heads_.clear();
  for (const Head& head : heads_) {
    const Cost cost = here[head.state] + increase;
    for (const StateSpace::Move& move : automaton_.out(head.state)) {
      if (move.event == event) {
        if (next[move.to] == cost) offer(next_heads_, head, move, std::nullopt);
      } else if (next[move.to] + substitution_ == cost && move.event != kNone) {
        offer(next_heads_, head, move, Edit{EditOp::kSubstitute, at, move.event});
      }
    }
    if (next[head.state] + deletion_ == cost) {
      offer(next_heads_, head, {.to = head.state}, Edit{EditOp::kDelete, at, event});
    }
  }
  heads_.swap(next_heads_);
  return !heads_.empty();
}

std::optional<Explanation> CheapestRuns::finish(Column last, std::uint64_t cost) {
  insert_events(static_cast<Id>(trace_.size()), last);
  std::erase_if(heads_, [&](const Head& head) { return !automaton_.may_end(head.state, rules_.prefix); });
  if (heads_.empty()) return std::nullopt;
  return trail_.explanation(std::ranges::min(heads_, {}, &Head::tie).run, cost);
}

}  // namespace misstep
