#include "misstep/repair/change_search.hpp"

#include <algorithm>

namespace misstep {
namespace {

constexpr std::uint64_t kSearchEffortPerStep = 10;

}  // namespace

ChangeSearch::ChangeSearch(const Mealy& machine, State first_new, const RunTree& runs, std::size_t most)
    : frontier_(machine, runs),
      lookahead_(frontier_),
      state_count_(machine.state_count()),
      states_in_use_(first_new),
      most_(most),
      lower_bound_(lookahead_.look(runs.size()).needed) {}

void ChangeSearch::tighten(std::size_t most) { most_ = std::min(most_, most); }

Mealy::Move ChangeSearch::move_to(Transition transition, State to) const {
  return {frontier_.runs().output(frontier_.waiting_for(transition).node), to};
}

// Returns whether the changes so far are a repair.
bool ChangeSearch::open_level() {
  entered_ = false;
  if (changes_.size() > most_) return false;
  const std::size_t allowed = most_ - changes_.size();
  const std::size_t needed = lookahead_.look(allowed).needed;
  if (needed > 0 && needed <= allowed) {
    levels_.push_back({frontier_.decisions(), states_in_use_, lookahead_.suspects()});
  }
  return needed == 0;
}

// Lists the branches that change the next suspect, and then keeps it for those that follow.
void ChangeSearch::list_branches(Level& level, const Budget& budget) {
  const Transition suspect = level.suspects[level.listed];
  const Mealy::Move original = frontier_.move(suspect);
  const std::size_t allowed = most_ - levels_.size();
  const std::size_t decisions = frontier_.decisions();
  const auto try_target = [&](State to) {
    const Mealy::Move move = move_to(suspect, to);
    if (move != original && frontier_.decide(suspect, move)) {
      const auto [needed, explained] = lookahead_.look_past_open(allowed);
      if (needed <= allowed) {
        level.branches.push_back(
            {level.listed, to, static_cast<Id>(frontier_.explained() + explained), static_cast<Id>(needed)});
      }
    }
    frontier_.take_back_to(decisions);
  };
  // Of branches that explain equally much, the last is taken first: near the failure, and with the same
  // target.
  if (lookahead_.look(allowed, suspect).needed <= allowed) {
    for (State to = std::min(level.states_in_use + 1, state_count_); to > 0 && !budget.spent(); --to) {
      if (to - 1 != original.to) try_target(to - 1);
    }
    if (original.defined()) try_target(original.to);
  }
  if (++level.listed < level.suspects.size() && frontier_.decide(suspect, original)) return;
  level.suspects.resize(level.listed);
  std::stable_sort(level.branches.begin(), level.branches.end(),
                   [](const Branch& a, const Branch& b) { return a.explained < b.explained; });
}

void ChangeSearch::take_branch(Level& level) {
  const Branch branch = level.branches.back();
  level.branches.pop_back();
  if (levels_.size() + branch.needed > most_) return;
  frontier_.take_back_to(level.decisions + std::min(level.kept, branch.suspect));
  for (auto at = static_cast<Id>(frontier_.decisions() - level.decisions); at < branch.suspect; ++at) {
    frontier_.decide(level.suspects[at], frontier_.move(level.suspects[at]));
  }
  level.kept = branch.suspect;
  const Transition suspect = level.suspects[branch.suspect];
  const Id inputs = frontier_.runs().input_count();
  changes_.resize(levels_.size() - 1);
  changes_.push_back({suspect / inputs, suspect % inputs, move_to(suspect, branch.to)});
  frontier_.decide(suspect, changes_.back().move);
  states_in_use_ = std::max(level.states_in_use, branch.to + 1);
  entered_ = true;
}

std::optional<std::vector<Change>> ChangeSearch::next(std::uint64_t& effort, const Budget& budget) {
  while (!finished() && effort > 0 && !budget.spent()) {
    const std::uint64_t before = frontier_.work() + lookahead_.work();
    if (entered_) {
      if (open_level()) return changes_;
    } else if (Level& level = levels_.back();
               levels_.size() <= most_ && level.listed < level.suspects.size()) {
      list_branches(level, budget);
    } else if (levels_.size() <= most_ && !level.branches.empty()) {
      take_branch(level);
    } else {
      levels_.pop_back();
    }
    effort -= std::min(effort, kSearchEffortPerStep * (1 + frontier_.work() + lookahead_.work() - before));
  }
  return std::nullopt;
}

}  // namespace misstep
