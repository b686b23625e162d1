#include "misstep/statechart/chart_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/lay_out.hpp"
#include "misstep/statechart/novelty.hpp"

namespace misstep {
namespace {

using Stimulus = Statechart::Stimulus;

/// Of `effort_of_step`, beyond a step for each arrow. Configurations that show something new come first.
constexpr std::size_t kMostEffortOfSearch = 100'000;
constexpr std::size_t kMostConditionsInAStep = 50;
constexpr std::size_t kMostRunsOfConditions = 10'000;

/// Stimuli without repeats, in the order in which they were met.
class StimulusList {
 public:
  void add(const Stimulus& stimulus) {
    if (keys_.insert(key(stimulus)).second) items_.push_back(stimulus);
  }
  [[nodiscard]] bool contains(const Stimulus& stimulus) const { return keys_.contains(key(stimulus)); }
  [[nodiscard]] const std::vector<Stimulus>& all() const { return items_; }

 private:
  using Key = std::tuple<std::string, std::vector<std::string>, Milliseconds>;
  static Key key(const Stimulus& stimulus) { return {stimulus.event, stimulus.conditions, stimulus.delay}; }

  std::set<Key> keys_;
  std::vector<Stimulus> items_;
};

void add_inputs(Statechart& chart, const std::vector<Stimulus>& stimuli) {
  std::set<std::string_view> made_up;
  for (const Statechart::Arrow& arrow : chart.arrows) {
    if (arrow.unlabelled) made_up.insert(arrow.event);
  }
  const bool acceptor = !has_outputs(chart);
  for (const Stimulus& stimulus : stimuli) {
    std::string name = !stimulus.conditions.empty() && made_up.contains(stimulus.event) ? "" : stimulus.event;
    for (const std::string& words : stimulus.conditions)
      name += name.empty() ? words : words.starts_with('[') ? " " + words : " [" + words + "]";
    if (acceptor && name == kSilentEvent) continue;
    const Input input = chart.inputs.add(name);
    chart.stimuli.resize(chart.inputs.size());
    chart.stimuli[input].push_back(stimulus);
  }
}

/// An event that fits `descriptor`.
std::string event_for(const Statechart& chart, std::string_view descriptor) {
  if (chart.rules != Statechart::Rules::kXState) return std::string(descriptor);
  if (descriptor.ends_with(".*")) descriptor.remove_suffix(2);
  return descriptor == "*" ? "other" : std::string(descriptor);
}

bool is_platform_event(const Statechart& chart, std::string_view event) {
  if (chart.rules == Statechart::Rules::kXState) return event.starts_with("xstate.done.state.");
  return chart.rules == Statechart::Rules::kScxml &&
         matches_event(chart.rules, "done.state error.execution error.communication", event);
}

Stimulus timer_stimulus(Milliseconds delay) { return {.event = timer_name(delay), .delay = delay}; }

/// What the arrows and actions themselves name. `inner` gets the chart's own events.
StimulusList drawn_stimuli(const Statechart& chart, Names& inner) {
  std::set<std::string> own;
  each_action(chart, [&](const Statechart::Action& action) {
    const bool sends =
        action.kind == Statechart::Action::Kind::kRaise || action.kind == Statechart::Action::Kind::kSend;
    if (sends) own.insert(action.computed ? action.name : action.text);
  });
  StimulusList stimuli;
  for (const Statechart::Arrow& arrow : chart.arrows) {
    if (arrow.event.empty()) continue;
    const bool several = chart.rules == Statechart::Rules::kScxml;
    for (const std::string_view descriptor :
         several ? split_words(arrow.event) : std::vector{std::string_view(arrow.event)}) {
      Stimulus stimulus{.event = event_for(chart, descriptor), .delay = arrow.delay};
      if (own.contains(stimulus.event)) inner.add(stimulus.event);
      if (own.contains(stimulus.event) || is_platform_event(chart, stimulus.event)) continue;
      if (chart.rules != Statechart::Rules::kUml) stimuli.add(stimulus);
      if (!arrow.condition.empty()) stimulus.conditions.push_back(arrow.condition);
      stimuli.add(stimulus);
    }
  }
  each_action(chart, [&](const Statechart::Action& action) {
    if (action.delay > 0) stimuli.add(timer_stimulus(action.delay));
  });
  return stimuli;
}

bool needs_search(const Statechart& chart) {
  bool found = std::ranges::any_of(chart.arrows, [&](const Statechart::Arrow& arrow) {
    return !arrow.condition.empty() && (arrow.event.empty() || chart.rules != Statechart::Rules::kUml);
  });
  each_action(chart, [&](const Statechart::Action& action) {
    found = found || action.outside || action.computed || action.kind == Statechart::Action::Kind::kRaise;
  });
  return found;
}

/// Runs the chart, and follows each condition that a step asks for.
class StimulusSearch {
 public:
  explicit StimulusSearch(const Statechart& chart) : chart_(chart), interpreter_(chart), novelty_(chart) {
    reach(interpreter_.start().to);
    const std::size_t most =
        chart.clock ? LayoutOptions{}.max_effort : kMostEffortOfSearch + chart.arrows.size();
    while (effort_ < most && !open_.empty()) {
      const ChartState& state = *open_.front();
      open_.pop_front();
      search_from(state);
    }
  }

  StimulusList taken;
  StimulusList unfinished;  ///< it has come to a choice that needs a further condition

 private:
  void reach(ChartState state) {
    const auto [entry, is_new] = seen_.insert(std::move(state));
    if (is_new) open_.insert(novelty_.add(*entry) ? open_.begin() : open_.end(), &*entry);
  }

  void search_from(const ChartState& state) {
    StimulusList tries;
    for (const Input input : interpreter_.offered(state)) {
      if (input == kNone) tries.add({.event = std::string(kSilentEvent)});
      for (const Stimulus& stimulus : input == kNone ? std::vector<Stimulus>{} : chart_.stimuli[input]) {
        if (!chart_.clock || stimulus.delay < 0) tries.add(stimulus);
      }
    }
    if (chart_.rules != Statechart::Rules::kUml) tries.add({});
    for (const ChartState::Timer& timer : state.timers) {
      if (chart_.clock || timer.node == kNone)
        tries.add(timer_stimulus(chart_.clock ? kUntilDue : timer.delay));
    }
    for (std::size_t at = 0, drawn = tries.all().size(); at < tries.all().size(); ++at) {
      const Stimulus stimulus = tries.all()[at];
      if (stimulus.conditions.size() > kMostConditionsInAStep || at > drawn + kMostRunsOfConditions) {
        throw InputError(
            chart_.where(chart_.nodes[state.active.front()].line),
            fmt::format(
                "from this state, a loop of choices or a long chain of them makes more than {} inputs",
                grouped(kMostRunsOfConditions)));
      }
      effort_ += effort_of_step(state);
      for (ChartStep& step : interpreter_.step(state, stimulus)) record(stimulus, std::move(step), tries);
    }
  }

  void record(Stimulus stimulus, ChartStep step, StimulusList& tries) {
    for (const std::string& condition : step.asked) {
      Stimulus longer = stimulus;
      longer.conditions.push_back(condition);
      tries.add(longer);
    }
    if (step.kind == ChartStep::Kind::kImpossible && !step.asked.empty()) unfinished.add(stimulus);
    if (step.kind != ChartStep::Kind::kTaken || step.redundant) return;
    if (stimulus.delay == kUntilDue) stimulus = {timer_name(step.waited), stimulus.conditions, step.waited};
    if (!stimulus.event.empty() || !stimulus.conditions.empty()) taken.add(stimulus);
    reach(std::move(step.to));
  }

  const Statechart& chart_;
  Interpreter interpreter_;
  Novelty novelty_;
  std::unordered_set<ChartState, ChartState::Hash> seen_;
  std::deque<const ChartState*> open_;
  std::size_t effort_ = 0;
};

}  // namespace

std::vector<std::string> find_inputs(Statechart& chart) {
  const auto set_inputs = [&](const StimulusList& stimuli) {
    chart.inputs = {};
    chart.stimuli.clear();
    add_inputs(chart, stimuli.all());
  };
  Names inner;
  const StimulusList drawn = drawn_stimuli(chart, inner);
  set_inputs(drawn);
  if (!needs_search(chart)) return inner.all();
  StimulusList all;
  {
    const StimulusSearch search(chart);
    for (const Stimulus& stimulus : drawn.all()) {
      if (search.taken.contains(stimulus) || !search.unfinished.contains(stimulus)) all.add(stimulus);
    }
    for (const Stimulus& stimulus : search.taken.all()) all.add(stimulus);
  }
  set_inputs(all);
  return inner.all();
}

Statechart with_clock(Statechart chart) {
  for (const Statechart::Arrow& arrow : chart.arrows) {
    if (arrow.delay >= 0 || !arrow.event.starts_with("after(")) continue;
    throw InputError(chart.where(arrow.line),
                     fmt::format("to wait for {}, its length is needed: write it as after(5s), or give the "
                                 "milliseconds with `constant NAME=5000`",
                                 excerpt(arrow.event)));
  }
  chart.clock = true;
  std::set<std::pair<Milliseconds, std::vector<std::string>>> known;
  for (const std::vector<Stimulus>& meanings : chart.stimuli) {
    for (const Stimulus& stimulus : meanings) {
      if (stimulus.delay >= 0) known.emplace(stimulus.delay, stimulus.conditions);
    }
  }
  if (known.empty()) return chart;
  std::vector<Stimulus> rests = StimulusSearch(chart).taken.all();
  std::erase_if(rests, [&](const Stimulus& each) {
    return each.delay < 0 || known.contains({each.delay, each.conditions});
  });
  add_inputs(chart, rests);
  return chart;
}

}  // namespace misstep
