#include <algorithm>

#include "misstep/statechart/macrostep.hpp"

namespace misstep {

std::size_t Macrostep::choose(std::size_t among) {
  if (among < 2) return 0;
  if (choices_made_ == choices_.size()) choices_.push_back({0, among});
  return choices_[choices_made_++].taken;
}

bool Macrostep::holds(const std::string& guard, std::size_t line) {
  if (guard.empty()) return true;
  if (open_guards_) {
    for (auto note = step_.notes.rbegin(); note != step_.notes.rend() && note->guard != nullptr; ++note) {
      if (*note->guard == guard) return note->held;
    }
    return step_.notes.emplace_back(ChartStep::Note{&guard, choose(2) == 0}).held;
  }
  try {
    const bool held = data_->holds(guard, line);
    if (noted_guards_) step_.notes.push_back({.guard = &guard, .held = held, .values = data_->values()});
    return held;
  } catch (const ScriptFailure& failure) {
    fail(failure);
    return false;
  }
}

// Where the first arrow wins, an input names the conditions that hold, and all others fail.
bool Macrostep::condition_holds(const std::string& condition) {
  if (condition.empty()) return true;
  const std::vector<std::string>& given = stimulus_->conditions;
  const auto found = std::ranges::find(given, condition);
  if (found != given.end()) return conditions_used_[static_cast<std::size_t>(found - given.begin())] = true;
  if (std::ranges::count(conditions_used_, false) == 0) step_.asked.push_back(condition);
  return false;
}

void Macrostep::select_transitions(std::string_view event) {
  selected_.clear();
  if (chart_.rules == Rules::kUml || (chart_.rules == Rules::kXState && !event.empty())) {
    std::size_t at = 0;
    select_inner_first(at, event);
  } else {
    visited_.clear();
    for (std::size_t at = 0; at < active_.size(); ++at) {
      if (!is_innermost(at)) continue;
      for (Id id = active_[at]; id != kNone && std::ranges::count(visited_, id) == 0; id = node(id).parent) {
        if (id != active_[at]) visited_.push_back(id);
        if (select_from(id, event)) break;
      }
    }
  }
  remove_conflicts();
}

// Selects within the state at `at` of the active ones, and moves `at` past it.
bool Macrostep::select_inner_first(std::size_t& at, std::string_view event) {
  const Id id = active_[at++];
  bool found = false;
  while (at < active_.size() && tree_.is_below(active_[at], id))
    found = select_inner_first(at, event) || found;
  return found || select_from(id, event);
}

bool Macrostep::select_from(Id source, std::string_view event) {
  Id found = kNone;
  if (node(source).kind == Kind::kFork) {
    if (!tree_.leaving(source).empty()) found = tree_.leaving(source).front();
  } else if (chart_.rules == Rules::kUml) {
    found = free_choice(source, event);
  } else {
    const bool by_timer = stimulus_->delay >= 0;
    for (const Id id : tree_.leaving(source)) {
      const Arrow& each = arrow(id);
      if (!matches_event(chart_.rules, each.event, event) || (each.delay >= 0 && !by_timer)) continue;
      if (!is_ready(id) || !holds(each.guard, each.line) || !condition_holds(each.condition)) continue;
      found = id;
      break;
    }
  }
  if (found != kNone) selected_.push_back({found});
  return found != kNone;
}

// An arrow whose condition the input names comes before a plain one, and `[else]` comes last.
Id Macrostep::free_choice(Id source, std::string_view event) {
  const std::span<const Id> drawn = tree_.leaving(source, event);
  if (drawn.empty()) return kNone;
  const std::vector<std::string>& given = stimulus_->conditions;
  const bool named_all = next_condition_ == given.size();
  const auto rank = [&](const Arrow& each) {
    if (!each.condition.empty() && (named_all || each.condition != given[next_condition_])) return -1;
    return each.otherwise ? 2 : int{each.condition.empty()};
  };
  for (const Id id : drawn) {
    if (named_all && !arrow(id).condition.empty()) step_.asked.push_back(arrow(id).condition);
  }
  for (int wanted = 0; wanted < 3; ++wanted) {
    rivals_.clear();
    for (const Id id : drawn) {
      if (rank(arrow(id)) == wanted && is_ready(id)) rivals_.push_back(id);
    }
    const Id found = choose_enabled(rivals_);
    if (found == kNone) continue;
    if (!arrow(found).condition.empty()) conditions_used_[next_condition_] = true;
    return found;
  }
  return kNone;
}

Id Macrostep::choose_enabled(std::vector<Id>& rivals) {
  if (!open_guards_) {
    std::erase_if(rivals, [&](Id id) { return !holds(arrow(id).guard, arrow(id).line); });
    return rivals.empty() ? kNone : rivals[choose(rivals.size())];
  }
  // Only the guard of the arrow that is taken matters, unless none is.
  const bool all_guarded = std::ranges::none_of(rivals, [&](Id id) { return arrow(id).guard.empty(); });
  const std::size_t taken = choose(rivals.size() + std::size_t{all_guarded});
  if (taken == rivals.size()) {
    for (const Id id : rivals) step_.notes.push_back({&arrow(id).guard, false});
    return kNone;
  }
  if (const std::string& guard = arrow(rivals[taken]).guard; !guard.empty())
    step_.notes.push_back({&guard, true});
  return rivals[taken];
}

// All that an arrow asks of the active states.
bool Macrostep::is_ready(Id id) const {
  const auto active = [&](Id state) { return is_active(state); };
  const auto unfinished = [&](Id inner) { return tree_.can_end(node(inner).parent) && !node(inner).ends; };
  const Transition transition{id};
  return std::ranges::all_of(arrows_of(transition), [&](Id part) {
    const Arrow& each = arrow(part);
    return is_active(each.from) && std::ranges::all_of(each.in, active) &&
           std::ranges::none_of(each.not_in, active) &&
           !(each.completion && std::ranges::any_of(active_below(each.from), unfinished));
  });
}

// Of two transitions that would leave the same state, the inner one stays, or else the first.
void Macrostep::remove_conflicts() {
  if (next_condition_ < conditions_used_.size() && conditions_used_[next_condition_]) ++next_condition_;
  for (Transition& transition : selected_) transition.domain = domain_of(transition);
  if (selected_.size() < 2) return;
  const auto leaves_any = [&](const Transition& each) {
    return !arrow(each.arrow).to.empty() && !active_below(each.domain).empty();
  };
  std::vector<Transition> kept;
  for (const Transition& later : selected_) {
    const auto conflicts = [&](const Transition& earlier) {
      return leaves_any(later) && leaves_any(earlier) &&
             (later.domain == kNone || earlier.domain == kNone || later.domain == earlier.domain ||
              tree_.is_below(later.domain, earlier.domain) || tree_.is_below(earlier.domain, later.domain));
    };
    const auto preempts = [&](const Transition& earlier) {
      return conflicts(earlier) && !tree_.is_below(arrow(later.arrow).from, arrow(earlier.arrow).from);
    };
    if (std::ranges::any_of(kept, preempts)) continue;
    std::erase_if(kept, conflicts);
    kept.push_back(later);
  }
  selected_ = std::move(kept);
}

}  // namespace misstep
