#include "misstep/statechart/macrostep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostMicrosteps = 100'000;
/// With open guards, a loop goes round for ever.
constexpr std::size_t kMostOpenMicrosteps = 250;
/// Events that wait on the queues.
constexpr std::size_t kMostQueued = 100'000;

}  // namespace

Macrostep::Macrostep(const Statechart& chart, const StateTree& tree, Interpreter::Guards guards)
    : chart_(chart),
      tree_(tree),
      open_guards_(guards == Interpreter::Guards::kOpen),
      noted_guards_(guards == Interpreter::Guards::kNoted) {
  const auto is_in = [this](std::string_view id) {
    return std::ranges::any_of(active_, [&](Id each) {
      return each != Statechart::kRoot && id == (node(each).id.empty() ? node(each).name : node(each).id);
    });
  };
  data_ = chart.javascript ? javascript_data_model(chart, is_in) : variable_data_model(chart);
}

bool Macrostep::next_way() {
  while (!choices_.empty() && ++choices_.back().taken == choices_.back().among) choices_.pop_back();
  return !choices_.empty();
}

void Macrostep::begin(const ChartState& from, const Statechart::Stimulus& stimulus) {
  step_ = {.to = {.history = from.history, .timers = from.timers}};
  stimulus_ = &stimulus;
  conditions_used_.assign(stimulus.conditions.size(), false);
  choices_made_ = next_condition_ = microsteps_ = 0;
  internal_queue_.clear();
  external_queue_.clear();
  selected_.clear();
  active_.clear();
  for (const Id innermost : from.active) {
    const std::size_t first = active_.size();
    const Id before = first == 0 ? kNone : active_.back();
    for (Id id = innermost; id != kNone && (before == kNone || !tree_.is_below(before, id));
         id = node(id).parent)
      active_.push_back(id);
    std::reverse(active_.begin() + static_cast<std::ptrdiff_t>(first), active_.end());
  }
  stopped_ = !active_.empty() && chart_.rules != Rules::kUml && is_in_final_state(Statechart::kRoot);
}

ChartStep Macrostep::finish() {
  if (going()) {
    for (std::size_t at = 0; at < active_.size(); ++at) {
      if (is_innermost(at)) step_.to.active.push_back(active_[at]);
    }
    if (!open_guards_) data_->save(step_.to);
    step_.redundant = std::ranges::count(conditions_used_, false) > 0;
  }
  if (step_.output.empty()) step_.output = kNoOutput;
  return std::move(step_);
}

ChartStep Macrostep::start() {
  const Statechart::Stimulus none;
  begin({}, none);
  data_->reset();
  run_block(chart_.setup);
  entries_.clear();
  default_arrows_.clear();
  add_descendants(Statechart::kRoot);
  enter_states();
  settle();
  return finish();
}

ChartStep Macrostep::step(const ChartState& from, const Statechart::Stimulus& stimulus) {
  begin(from, stimulus);
  data_->load(from);
  const bool is_timer = stimulus.delay >= 0;
  if (is_timer && keeps_timers()) {
    wait();
    return finish();
  }
  if (stimulus.event.empty()) {
    settle();
  } else if (!stopped_) {
    handle({.name = stimulus.event});
  }
  if (going() && step_.arrows.empty())
    step_.kind = is_timer && has_running_timer() ? ChartStep::Kind::kImpossible : ChartStep::Kind::kUndrawn;
  return finish();
}

bool Macrostep::has_running_timer() const {
  return std::ranges::any_of(active_, [&](Id id) {
    return std::ranges::any_of(tree_.leaving(id), [&](Id each) { return arrow(each).delay >= 0; });
  });
}

void Macrostep::handle(const QueuedEvent& event, Id only_in) {
  data_->set_event(event);
  if (only_in == kNone) {
    select_transitions(event.name);
  } else {
    selected_.clear();
    select_from(only_in, event.name);
    remove_conflicts();
  }
  // The chart had settled, and only a script can tell that an event has come since.
  if (selected_.empty() && !chart_.javascript) return;
  microstep();
  settle();
}

void Macrostep::settle() {
  for (bool changed = true; going() && !stopped_;) {
    if (leave_pseudo_state()) continue;
    selected_.clear();
    if (changed) select_transitions("");
    if (!selected_.empty()) {
      // XState does not try again after a microstep that has left it where it was.
      const std::vector<Id> before = chart_.rules == Rules::kXState ? active_ : std::vector<Id>{};
      microstep();
      changed = active_ != before;
      continue;
    }
    std::deque<QueuedEvent>& queue = internal_queue_.empty() ? external_queue_ : internal_queue_;
    if (queue.empty()) return;
    const QueuedEvent event = std::move(queue.front());
    queue.pop_front();
    count_microstep(node(active_.back()).line);
    data_->set_event(event);
    select_transitions(event.name);
    microstep();
    changed = true;
  }
  if (going() && !step_.arrows.empty()) stop();
}

bool Macrostep::leave_pseudo_state() {
  const auto found = std::ranges::find_if(active_, [&](Id id) { return node(id).is_pseudo(); });
  if (found == active_.end()) return false;
  selected_.clear();
  if (select_from(*found, "")) {
    remove_conflicts();
    microstep();
  } else {
    step_.kind = ChartStep::Kind::kImpossible;
  }
  return true;
}

// The states stay active, so that a test can see where the chart has stopped.
void Macrostep::stop() {
  for (auto id = active_.rbegin(); id != active_.rend(); ++id) run_block(node(*id).exit);
  step_.to.timers.clear();
}

void Macrostep::wait() {
  std::vector<ChartState::Timer>& timers = step_.to.timers;
  const Milliseconds delay = stimulus_->delay;
  if (chart_.clock) {
    while (going() && step_.arrows.empty() && !timers.empty() && step_.waited <= delay) {
      const Milliseconds due = std::ranges::min(timers, {}, &ChartState::Timer::left).left;
      for (ChartState::Timer& timer : timers) timer.left -= due;
      step_.waited += due;
      fire_due_timers();
    }
    if (step_.arrows.empty() || (step_.waited != delay && delay != kUntilDue))
      step_.kind = ChartStep::Kind::kImpossible;
    return;
  }
  // Without a clock, all that is known is that a timer cannot overtake an older and shorter one.
  bool fires = false;
  for (ChartState::Timer& timer : timers) {
    if (timer.delay < delay) break;
    if (timer.delay != delay) continue;
    timer.left = 0;
    fires = true;
  }
  if (fires) return fire_due_timers();
  step_.kind = timers.empty() ? ChartStep::Kind::kUndrawn : ChartStep::Kind::kImpossible;
}

void Macrostep::fire_due_timers() {
  std::vector<ChartState::Timer>& timers = step_.to.timers;
  while (going()) {
    const auto due = std::ranges::find(timers, 0, &ChartState::Timer::left);
    if (due == timers.end()) return;
    const ChartState::Timer timer = std::move(*due);
    timers.erase(due);
    handle({timer.event, QueuedEvent::Origin::kSent, timer.data, timer.id}, timer.node);
  }
}

void Macrostep::count_microstep(std::size_t line) {
  const std::size_t most = open_guards_ ? kMostOpenMicrosteps : kMostMicrosteps;
  if (++microsteps_ <= most && internal_queue_.size() + external_queue_.size() <= kMostQueued) return;
  throw InputError(
      chart_.where(line),
      fmt::format("the chart does not settle: a loop of choices or transitions without an event is "
                  "still going round after {} turns",
                  grouped(most)));
}

void Macrostep::run_block(const Statechart::Actions& actions) {
  try {
    run(actions);
  } catch (const ScriptFailure& failure) {
    fail(failure);
  }
}

void Macrostep::fail(const ScriptFailure& failure) {
  if (chart_.rules != Rules::kScxml) throw failure;
  internal_queue_.push_back({.name = "error.execution", .origin = QueuedEvent::Origin::kPlatform});
}

void Macrostep::run(const Statechart::Actions& actions) {
  for (const Action& action : actions) {
    if (going()) run(action);
  }
}

void Macrostep::run(const Action& action) {
  switch (action.kind) {
    case Action::Kind::kOutput:
      if (!step_.output.empty()) step_.output += step_.output.ends_with(';') ? " " : "; ";
      step_.output += action.text;
      return;
    case Action::Kind::kAssign:
    case Action::Kind::kScript:
      if (open_guards_) return step_.notes.push_back({.assignment = &action});
      if (const DataModel::Outcome outcome = data_->run(action); outcome != DataModel::Outcome::kDone)
        step_.kind =
            outcome == DataModel::Outcome::kOverflow ? ChartStep::Kind::kOverflow : ChartStep::Kind::kUndrawn;
      return;
    case Action::Kind::kRaise:
    case Action::Kind::kSend:
      return send(data_->event_of(action));
    case Action::Kind::kCancel:
      std::erase_if(step_.to.timers, [id = data_->event_of(action).name](const ChartState::Timer& timer) {
        return !id.empty() && timer.id == id;
      });
      return;
    case Action::Kind::kIf:
      return run((action.outside ? condition_holds("[" + action.text + "]") : holds(action.text, action.line))
                     ? action.body
                     : action.otherwise);
    case Action::Kind::kWhile:
      while (going() && holds(action.text, action.line)) {
        count_microstep(action.line);
        run(action.body);
      }
      return;
    case Action::Kind::kBlock:
      return run_block(action.body);
  }
}

void Macrostep::send(QueuedEvent event) {
  if (event.delay > 0) {
    step_.to.timers.push_back({event.name, event.delay, event.delay, kNone, event.id, event.data});
  } else {
    (event.origin == QueuedEvent::Origin::kSent ? external_queue_ : internal_queue_)
        .push_back(std::move(event));
  }
}

}  // namespace misstep
