#include <algorithm>
#include <functional>

#include "misstep/statechart/macrostep.hpp"

namespace misstep {

std::vector<Id>::const_iterator Macrostep::place_of(Id id) const {
  return std::ranges::lower_bound(active_, tree_.order(id), {}, [&](Id each) { return tree_.order(each); });
}

bool Macrostep::is_active(Id id) const {
  const auto place = place_of(id);
  return place != active_.end() && *place == id;
}

bool Macrostep::is_innermost(std::size_t at) const {
  return at + 1 == active_.size() || !tree_.is_below(active_[at + 1], active_[at]);
}

std::span<const Id> Macrostep::active_below(Id id) const {
  if (id == kNone) return active_;
  if (!is_active(id)) return {};
  const auto first = place_of(id) + 1;
  return {first, std::find_if_not(first, active_.cend(), [&](Id each) { return tree_.is_below(each, id); })};
}

bool Macrostep::is_in_final_state(Id id) const {
  if (node(id).kind == Kind::kParallel) {
    return std::ranges::all_of(
        tree_.children(id), [&](Id region) { return node(region).is_pseudo() || is_in_final_state(region); });
  }
  if (node(id).kind == Kind::kFinal) return is_active(id);
  const std::span<const Id> inside = active_below(id);
  return !inside.empty() && node(inside.front()).kind == Kind::kFinal;
}

std::span<const Id> Macrostep::arrows_of(const Transition& transition) const {
  const Arrow& own = arrow(transition.arrow);
  if (node(own.from).kind == Kind::kFork) return tree_.leaving(own.from);
  if (!own.to.empty() && node(own.to[0]).kind == Kind::kJoin) return tree_.joined(own.to[0]);
  return {&transition.arrow, 1};
}

// Adds `target`, or the states that it stands for if it is a history node. If the transition is `taken`, so
// are the arrows that lead from there to those states.
void Macrostep::add_targets(Id target, std::vector<Id>& targets, bool taken) {
  if (!node(target).is_history()) return targets.push_back(target);
  const auto remembered = std::ranges::equal_range(step_.to.history, target, {}, &std::pair<Id, Id>::first);
  for (const auto& [history, state] : remembered) targets.push_back(state);
  if (!remembered.empty()) return;
  count_microstep(node(target).line);
  const Id parent = node(target).parent;
  if (tree_.leaving(target).empty()) return add_initial_targets(parent, targets, taken);
  const Id first_time = tree_.leaving(target).front();
  if (taken) default_arrows_.push_back(first_time);
  for (const Id state : arrow(first_time).to) {
    if (!node(state).is_history() || tree_.is_below(node(state).parent, parent))
      add_targets(state, targets, taken);
  }
}

void Macrostep::add_initial_targets(Id parent, std::vector<Id>& targets, bool taken) {
  if (node(parent).kind == Kind::kParallel) {
    for (const Id region : tree_.children(parent)) {
      if (!node(region).is_pseudo()) targets.push_back(region);
    }
    return;
  }
  const auto add = [&](Id target) {
    // A history node that is the initial state cannot fall back on the initial state.
    const bool circular =
        node(target).is_history() && node(target).parent == parent && tree_.leaving(target).empty() &&
        !std::ranges::binary_search(step_.to.history, target, {}, &std::pair<Id, Id>::first);
    if (circular) target = tree_.first_state(parent);
    if (target != kNone) add_targets(target, targets, taken);
  };
  const Id initial = node(parent).initial != kNone ? node(parent).initial : tree_.first_state(parent);
  if (initial == kNone) return;
  if (node(initial).kind != Kind::kInitial || tree_.leaving(initial).size() != 1) return add(initial);
  const Id only = tree_.leaving(initial).front();
  const Arrow& start = arrow(only);
  const bool is_plain =
      start.guard.empty() && start.condition.empty() && !start.to.empty() &&
      std::ranges::all_of(start.to, [&](Id target) { return tree_.is_below(target, parent); });
  if (!is_plain) return add(initial);
  if (taken) default_arrows_.push_back(only);
  for (const Id target : start.to) add(target);
}

std::vector<Id> Macrostep::effective_targets(const Transition& transition, bool taken) {
  std::vector<Id> targets;
  for (const Id part : arrows_of(transition)) {
    for (const Id target : arrow(part).to) add_targets(target, targets, taken);
  }
  return targets;
}

Id Macrostep::domain_of(const Transition& transition) {
  const Arrow& own = arrow(transition.arrow);
  if (own.to.empty()) return own.from;
  const std::vector<Id> targets = effective_targets(transition, false);
  const bool xstate = chart_.rules == Rules::kXState;
  const auto holds_targets = [&](Id id, bool or_is_one) {
    return std::ranges::all_of(
        targets, [&](Id each) { return tree_.is_below(each, id) || (or_is_one && each == id); });
  };
  const auto can_be_domain = [&](Id id) { return xstate || node(id).kind != Kind::kParallel; };
  if (own.local && can_be_domain(own.from) && holds_targets(own.from, xstate)) return own.from;
  for (Id id = node(own.from).parent; id != kNone; id = node(id).parent) {
    if (can_be_domain(id) && holds_targets(id, false)) return id;
  }
  return xstate && !own.local ? kNone : Statechart::kRoot;
}

void Macrostep::microstep() {
  if (selected_.empty()) return;
  count_microstep(arrow(selected_.front().arrow).line);
  exit_states();
  for (const Transition& transition : selected_) {
    for (const Id part : arrows_of(transition)) {
      step_.arrows.push_back(part);
      run_block(arrow(part).actions);
    }
  }
  entries_.clear();
  default_arrows_.clear();
  for (const Transition& transition : selected_) {
    if (!arrow(transition.arrow).to.empty())
      add_entries(effective_targets(transition, true), transition.domain);
  }
  enter_states();
}

void Macrostep::exit_states() {
  exits_.clear();
  for (const Transition& transition : selected_) {
    if (arrow(transition.arrow).to.empty()) continue;
    const std::span<const Id> inside = active_below(transition.domain);
    exits_.insert(exits_.end(), inside.begin(), inside.end());
  }
  std::ranges::sort(exits_, std::greater{}, [&](Id id) { return tree_.order(id); });
  for (const Id id : exits_) remember(id);
  for (const Id id : exits_) {
    run_block(node(id).exit);
    std::erase_if(step_.to.timers, [&](const ChartState::Timer& timer) { return timer.node == id; });
    active_.erase(place_of(id));
  }
}

void Macrostep::remember(Id parent) {
  auto& history = step_.to.history;
  for (const Id child : tree_.children(parent)) {
    if (!node(child).is_history()) continue;
    std::erase_if(history, [&](const auto& entry) { return entry.first == child; });
    const std::span<const Id> inside = active_below(parent);
    // A parent that is left through an exit point was in no state at the time.
    if (std::ranges::any_of(inside, [&](Id id) { return node(id).is_pseudo(); })) continue;
    for (const Id& id : inside) {
      const bool kept = node(child).kind == Kind::kDeepHistory
                            ? is_innermost(static_cast<std::size_t>(&id - active_.data()))
                            : node(id).parent == parent;
      if (kept) history.emplace_back(child, id);
    }
    std::ranges::sort(history);
  }
}

// Adds the states from below `domain` down to `targets`, and what they start with.
void Macrostep::add_entries(const std::vector<Id>& targets, Id domain) {
  for (const Id target : targets) {
    if (target != domain) {
      add_descendants(target);
    } else {
      std::vector<Id> inner;
      add_initial_targets(target, inner, true);
      if (!inner.empty()) add_entries(inner, target);
    }
  }
  const std::size_t first = entries_.size();
  for (const Id target : targets) {
    for (Id id = node(target).parent; id != kNone && tree_.is_below(id, domain); id = node(id).parent)
      entries_.push_back(id);
  }
  const auto fill_regions = [&](Id id) {
    if (id == kNone || node(id).kind != Kind::kParallel) return;
    for (const Id region : tree_.children(id)) {
      if (!node(region).is_pseudo() && std::ranges::count(entries_, region) == 0) add_descendants(region);
    }
  };
  for (std::size_t at = first, end = entries_.size(); at < end; ++at) fill_regions(entries_[at]);
  fill_regions(domain);
}

void Macrostep::add_descendants(Id id) {
  entries_.push_back(id);
  if (tree_.children(id).empty()) return;
  std::vector<Id> targets;
  add_initial_targets(id, targets, true);
  if (node(id).kind != Kind::kParallel) return add_entries(targets, id);
  for (const Id region : targets) add_descendants(region);
}

void Macrostep::enter_states() {
  std::ranges::sort(entries_, {}, [&](Id id) { return tree_.order(id); });
  const auto take_default_arrows = [&](auto is_due) {
    for (Id& id : default_arrows_) {
      if (id == kNone || !is_due(node(arrow(id).from).parent)) continue;
      step_.arrows.push_back(id);
      run_block(arrow(std::exchange(id, kNone)).actions);
    }
  };
  take_default_arrows([&](Id parent) { return is_active(parent); });
  for (const Id id : entries_) {
    if (is_active(id)) continue;
    enter(id);
    take_default_arrows([&](Id parent) { return parent == id; });
    if (node(id).kind == Kind::kFinal) raise_done_events(id);
  }
  // Forgetting what will be overwritten before it is read keeps equal configurations equal.
  std::erase_if(step_.to.history, [&](const auto& entry) {
    return !tree_.is_read_from_inside(entry.first) && is_active(node(entry.first).parent);
  });
}

void Macrostep::enter(Id id) {
  active_.insert(place_of(id), id);
  run_block(node(id).entry);
  if (keeps_timers()) start_timers(id);
}

void Macrostep::start_timers(Id id) {
  std::vector<ChartState::Timer>& timers = step_.to.timers;
  const auto first = static_cast<std::ptrdiff_t>(timers.size());
  for (const Id each : tree_.leaving(id)) {
    if (arrow(each).delay < 0) continue;
    const ChartState::Timer timer{arrow(each).event, arrow(each).delay, arrow(each).delay, id};
    if (std::find(timers.begin() + first, timers.end(), timer) == timers.end()) timers.push_back(timer);
  }
  std::ranges::stable_sort(timers.begin() + first, timers.end(), {}, &ChartState::Timer::delay);
}

void Macrostep::raise_done_events(Id final) {
  std::string data;
  try {
    if (!node(final).done_data.empty()) data = data_->data_of(node(final).done_data, node(final).line);
  } catch (const ScriptFailure& failure) {
    fail(failure);
  }
  const std::string prefix = chart_.rules == Rules::kXState ? "xstate.done.state." : "done.state.";
  for (Id id = node(final).parent; is_in_final_state(id); id = node(id).parent) {
    if (id == Statechart::kRoot) {
      stopped_ = true;
      return;
    }
    internal_queue_.push_back({.name = prefix + (node(id).id.empty() ? node(id).name : node(id).id),
                               .origin = QueuedEvent::Origin::kPlatform,
                               .data = std::exchange(data, "")});
    if (node(node(id).parent).kind != Kind::kParallel) return;
  }
}

}  // namespace misstep
