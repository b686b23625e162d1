#include "misstep/repair/lookahead.hpp"

#include <algorithm>
#include <utility>

namespace misstep {

Lookahead::Lookahead(const Frontier& frontier)
    : frontier_(frontier), claimed_(frontier.transition_count()), listed_(frontier.transition_count()) {}

void Lookahead::queue_waiting(std::size_t first) {
  const std::vector<Frontier::Waiting>& waiting = frontier_.waiting();
  work_ += (waiting.size() - first) / 4;
  for (std::size_t at = first; at < waiting.size(); ++at) {
    if (!frontier_.decided(waiting[at].transition))
      steps_.push_back({waiting[at].node, waiting[at].transition, kNone});
  }
}

Lookahead::Outlook Lookahead::look(std::size_t allowed, Transition open) {
  open_ = open;
  base_round_ = ++round_;
  steps_.clear();
  stopped_.clear();
  suspects_.clear();
  queue_waiting(0);
  base_ = follow(0, {}, allowed);
  base_steps_ = steps_.size();
  base_waiting_ = frontier_.waiting().size();
  return base_;
}

Lookahead::Outlook Lookahead::look_past_open(std::size_t allowed) {
  ++round_;
  steps_.resize(base_steps_);
  queue_waiting(base_waiting_);
  steps_.insert(steps_.end(), stopped_.begin(), stopped_.end());
  work_ += stopped_.size() / 8;
  return follow(base_steps_, base_, allowed);
}

Lookahead::Outlook Lookahead::follow(std::size_t first, Outlook outlook, std::size_t allowed) {
  const RunTree& runs = frontier_.runs();
  for (auto at = static_cast<Id>(first); at < steps_.size() && outlook.needed <= allowed; ++at) {
    ++work_;
    const Step step = steps_[at];
    const bool decided = frontier_.decided(step.transition);
    const Mealy::Move& move = frontier_.move(step.transition);
    const Id latest = decided ? step.before : at;
    if (step.transition == open_ && !decided) {
      if (step.before != kNone) stopped_.push_back(step);  // the others wait at the frontier
    } else if (move.output == runs.output(step.node)) {
      ++outlook.explained;
      runs.for_each_child(step.node, [&](RunTree::Node next) {
        steps_.push_back({next, frontier_.transition(move.to, next), latest});
      });
    } else {
      outlook.needed += claim(latest) ? 1 : 0;
      if (open_ == kNone) consider_suspects(latest);
    }
  }
  return outlook;
}

bool Lookahead::claim(Id failure) {
  for (Id at = failure; at != kNone; at = steps_[at].before, ++work_) {
    const std::uint64_t round = claimed_[steps_[at].transition];
    if (round == round_ || round == base_round_) return false;
  }
  for (Id at = failure; at != kNone; at = steps_[at].before) claimed_[steps_[at].transition] = round_;
  return true;
}

// Among failures with equally few suspects, the one whose first suspect has most runs waiting tells most.
void Lookahead::consider_suspects(Id failure) {
  scratch_.clear();
  for (Id at = failure; at != kNone; at = steps_[at].before) scratch_.push_back(steps_[at].transition);
  work_ += scratch_.size();
  std::reverse(scratch_.begin(), scratch_.end());
  std::size_t distinct = 0;
  for (const Transition transition : scratch_) {
    if (std::exchange(listed_[transition], work_) != work_) scratch_[distinct++] = transition;
  }
  scratch_.resize(distinct);
  const auto evidence = [this](Transition transition) { return frontier_.waiting_for(transition).count; };
  if (suspects_.empty() || distinct < suspects_.size() ||
      (distinct == suspects_.size() && evidence(scratch_[0]) > evidence(suspects_[0]))) {
    suspects_.swap(scratch_);
  }
}

}  // namespace misstep
