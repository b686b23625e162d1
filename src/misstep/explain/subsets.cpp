#include "misstep/explain/subsets.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/error.hpp"

namespace misstep {

void Subsets::include(State state) {
  if (state >= included_.size()) included_.resize(2 * std::size_t{state} + 1);
  if (!included_[state]) members_.push_back(state);
  included_[state] = true;
}

Id Subsets::add_closure() {
  for (std::size_t next = 0; next < members_.size() && members_.size() <= kMaxStates; ++next) {
    space_.moves(members_[next], moves_);
    for (const StateSpace::Move& move : moves_) {
      if (move.event == kNone) include(move.to);
    }
  }
  for (const State state : members_) included_[state] = false;
  Word set = std::exchange(members_, {});
  if (set.size() > kMaxStates) throw OutOfBudget("one trace can lead to too many states at once");
  std::ranges::sort(set);
  return set.empty() ? kNone : sets_.add(set);
}

Id Subsets::start() {
  if (start_ != kNone) return start_;
  include(space_.start());
  return start_ = add_closure();
}

Id Subsets::set_of(WordView states) {
  for (const State state : states) include(state);
  return add_closure();
}

void Subsets::keep_only(std::span<Id* const> sets) {
  const WordTable old = std::exchange(sets_, {});
  next_ = {};
  start_ = kNone;
  for (Id* const set : sets) {
    if (*set != kNone) *set = sets_.add(old[*set]);
  }
  room_ = std::max(room_, 2 * sets_.bytes());
}

Id Subsets::compute(Id set, Id event) {
  for (const State state : sets_[set]) {
    space_.moves(state, moves_);
    for (const StateSpace::Move& move : moves_) {
      if (move.event == event) include(move.to);
    }
  }
  const Id next = add_closure();
  return next_[pair_key(set, event)] = next;
}

Id Subsets::after(Id set, WordView word, const Budget& budget) {
  for (std::size_t at = 0; at < word.size() && set != kNone; ++at) {
    if (at % 64 == 0) {
      budget.check();
      if (crowded()) keep_only(std::array{&set});
    }
    set = after(set, word[at]);
  }
  return set;
}

bool Subsets::may_end(Id set, bool prefix, const Budget& budget) {
  return set != kNone && std::ranges::any_of(sets_[set], [&](State state) {
           return liveness_.may_end(state, prefix, budget);
         });
}

Word Subsets::expected(Id set, const Budget& budget) {
  std::vector<bool> found(space_.events().size());
  for (const State state : sets_[set]) {
    space_.moves(state, moves_);
    for (const StateSpace::Move& move : moves_) {
      if (move.event != kNone && !found[move.event])
        found[move.event] = liveness_.can_finish(move.to, budget);
    }
  }
  Word events;
  for (Id event = 0; event < found.size(); ++event) {
    if (found[event]) events.push_back(event);
  }
  return events;
}

}  // namespace misstep
