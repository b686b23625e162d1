#include "misstep/repair/change_search.hpp"

#include <algorithm>
#include <functional>
#include <span>

namespace misstep {
namespace {

constexpr std::uint64_t kSearchEffortPerStep = 10;
constexpr std::uint64_t kPassesBeforeWindows = 4;
constexpr std::size_t kMostWorkOnARanking = 5'000'000;

}  // namespace

ChangeSearch::ChangeSearch(const Mealy& machine, State first_new, const RunTree& runs, std::size_t most)
    : machine_(machine),
      frontier_(machine, runs),
      lookahead_(frontier_),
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

std::uint64_t ChangeSearch::work() const {
  return frontier_.work() + lookahead_.work() + (windows_ ? windows_->work() : 0) + ranking_work_;
}

// Whether the changes so far, one to `changed`, and `more` others can touch every faulty window.
bool ChangeSearch::can_touch_windows(Transition changed, std::size_t more) {
  if (!windows_) {
    if (work() < kPassesBeforeWindows * frontier_.runs().size()) return true;
    windows_.emplace(machine_, frontier_.runs());
  }
  const Id inputs = machine_.input_count();
  FaultyWindows::Set left = windows_->all() & ~windows_->touched_by(changed / inputs, changed % inputs);
  for (const Change& change : changes_) left &= ~windows_->touched_by(change.state, change.input);
  return windows_->can_touch(left, more);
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
  if (can_touch_windows(suspect, allowed) && lookahead_.look(allowed, suspect).needed <= allowed) {
    for (State to = std::min(level.states_in_use + 1, machine_.state_count()); to > 0 && !budget.spent();
         --to) {
      if (to - 1 != original.to) try_target(to - 1);
    }
    if (original.defined()) try_target(original.to);
  }
  if (++level.listed < level.suspects.size() && frontier_.decide(suspect, original)) return;
  level.suspects.resize(level.listed);
  std::stable_sort(level.branches.begin(), level.branches.end(),
                   [](const Branch& a, const Branch& b) { return a.explained < b.explained; });
  if (allowed > 1) rank_by_misfits(level);
}

// In a long run many changes get as far as the next fault, and only the rest of the run tells them apart.
// This takes about half of the work at most.
void ChangeSearch::rank_by_misfits(Level& level) {
  const RunTree& runs = frontier_.runs();
  if (!windows_ || level.branches.empty() || level.branches.back().explained > runs.size() / 2 ||
      ranking_work_ > work() / 2)
    return;
  const std::span best =
      std::span(level.branches).last(std::min(level.branches.size(), kMostWorkOnARanking / runs.size()));
  Mealy machine = changed(machine_, changes_);
  for (Branch& branch : best) {
    const Change change = change_of(level, branch);
    machine.set(change.state, change.input, change.move);
    branch.misfits = windows_->misfits(machine, runs);
    machine.set(change.state, change.input, machine_.move(change.state, change.input));
  }
  ranking_work_ += frontier_.transition_count() + best.size() * runs.size();
  std::ranges::stable_sort(best, std::greater(), &Branch::misfits);
}

Change ChangeSearch::change_of(const Level& level, const Branch& branch) const {
  const Transition suspect = level.suspects[branch.suspect];
  const Id inputs = machine_.input_count();
  return {suspect / inputs, suspect % inputs, move_to(suspect, branch.to)};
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
  changes_.resize(levels_.size() - 1);
  changes_.push_back(change_of(level, branch));
  frontier_.decide(level.suspects[branch.suspect], changes_.back().move);
  states_in_use_ = std::max(level.states_in_use, branch.to + 1);
  entered_ = true;
}

std::optional<std::vector<Change>> ChangeSearch::next(std::uint64_t& effort, const Budget& budget) {
  while (!finished() && effort > 0 && !budget.spent()) {
    const std::uint64_t before = work();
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
    effort -= std::min(effort, kSearchEffortPerStep * (1 + work() - before));
  }
  return std::nullopt;
}

}  // namespace misstep
