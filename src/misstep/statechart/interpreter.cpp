#include "misstep/statechart/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "misstep/base/text.hpp"
#include "misstep/statechart/macrostep.hpp"

namespace misstep {
namespace {

/// Through the free choices of one step.
constexpr std::size_t kMostWays = 100'000;
constexpr std::size_t kMostOpenWays = 2'000;
constexpr std::size_t kLongestSpelledData = 200;

/// A step that is not taken does nothing.
std::vector<ChartStep> or_unchanged(std::vector<ChartStep> steps, const ChartState& from) {
  ChartStep& step = steps.front();
  if (step.kind != ChartStep::Kind::kTaken)
    step = {.kind = step.kind, .to = from, .output = std::string(kNoOutput), .asked = std::move(step.asked)};
  return steps;
}

}  // namespace

std::size_t ChartState::Hash::operator()(const ChartState& state) const {
  std::uint64_t hash = state.data.empty() ? 0 : std::hash<std::string>{}(state.data);
  const auto mix = [&](auto number) {
    hash = (hash ^ static_cast<std::uint64_t>(number)) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  };
  for (const Id id : state.active) mix(id);
  for (const auto& remembered : state.history) mix(remembered.second);
  for (const Value value : state.values) mix(value);
  for (const Timer& timer : state.timers) mix(timer.left + timer.node);
  return hash;
}

class Interpreter::Engine {
 public:
  Engine(const Statechart& drawn, Guards guards)
      : chart(drawn),
        tree(drawn),
        macrostep(drawn, tree, guards),
        most_ways(guards == Guards::kOpen ? kMostOpenWays : kMostWays) {}

  const std::vector<std::string>& names() {
    if (names_.empty()) names_ = node_names(chart);
    return names_;
  }

  /// Adds the steps that take an arrow, or else leaves the one that says why none does.
  void add_steps(const ChartState& from, const Statechart::Stimulus& stimulus,
                 std::vector<ChartStep>& steps) {
    macrostep.first_way();
    std::size_t ways = 0;
    do {
      if (++ways > most_ways) {
        throw InputError(
            chart.where(chart.nodes[from.active.front()].line),
            fmt::format("one step from this state can go more than {} ways", grouped(most_ways)));
      }
      add_step(macrostep.step(from, stimulus), steps);
    } while (macrostep.next_way());
  }

  void add_offers(const Statechart::Arrow& arrow, std::vector<Input>& inputs) {
    const auto add_matches = [&](std::string_view prefix) {
      for (auto at = by_event_.lower_bound(prefix); at != by_event_.end() && at->first.starts_with(prefix);
           ++at) {
        if (matches_event(chart.rules, arrow.event, at->first)) inputs.push_back(at->second);
        if (chart.rules == Statechart::Rules::kUml && at->first != prefix) return;
      }
    };
    if (chart.rules == Statechart::Rules::kScxml) {
      for (const std::string_view word : split_words(arrow.event)) add_matches(word == "*" ? "" : word);
    } else if (chart.rules == Statechart::Rules::kXState && arrow.event.ends_with('*')) {
      add_matches("");
    } else if (!arrow.event.empty()) {
      add_matches(arrow.event);
    }
  }

  /// The inputs that may be taken whatever the active states are.
  const std::vector<Input>& offered_anywhere() {
    if (!by_event_.empty()) return anywhere_;
    const bool any_event = std::ranges::any_of(chart.arrows, [](const Statechart::Arrow& arrow) {
      return arrow.event.empty() && arrow.guard.find("_event") != std::string::npos;
    });
    for (Input input = 0; input < chart.stimuli.size(); ++input) {
      for (const Statechart::Stimulus& stimulus : chart.stimuli[input]) {
        by_event_.emplace(stimulus.event, input);
        if (any_event || stimulus.event.empty() || stimulus.delay >= 0) anywhere_.push_back(input);
      }
    }
    if (chart.inputs.find(kSilentEvent) == kNone && chart.rules == Statechart::Rules::kUml)
      by_event_.emplace(kSilentEvent, kNone);
    return anywhere_;
  }

  const Statechart& chart;
  const StateTree tree;
  Macrostep macrostep;
  const std::size_t most_ways;

 private:
  // An overflow spoils the whole input, and any step that is taken is better than none.
  static int weight(const ChartStep& step) {
    using Kind = ChartStep::Kind;
    if (step.kind == Kind::kTaken) return step.redundant ? 2 : 3;
    return step.kind == Kind::kOverflow ? 4 : int{step.kind == Kind::kImpossible};
  }

  static void add_step(ChartStep step, std::vector<ChartStep>& steps) {
    if (steps.empty() || (step.kind == ChartStep::Kind::kTaken && weight(step) == weight(steps.front())))
      return steps.push_back(std::move(step));
    if (weight(step) > weight(steps.front())) {
      std::swap(step, steps.front());
      steps.resize(1);
    }
    steps.front().asked.insert(steps.front().asked.end(), step.asked.begin(), step.asked.end());
  }

  std::vector<std::string> names_;
  std::multimap<std::string_view, Input> by_event_;
  std::vector<Input> anywhere_;
};

Interpreter::Interpreter(const Statechart& chart, Guards guards)
    : engine_(std::make_unique<Engine>(chart, guards)) {}
Interpreter::Interpreter(Interpreter&&) noexcept = default;
Interpreter& Interpreter::operator=(Interpreter&&) noexcept = default;
Interpreter::~Interpreter() = default;

const Statechart& Interpreter::chart() const { return engine_->chart; }

const std::vector<ValueType>& Interpreter::ranges() const { return engine_->macrostep.data().ranges(); }

ChartStep Interpreter::start() {
  engine_->macrostep.first_way();
  ChartStep step = engine_->macrostep.start();
  if (engine_->macrostep.next_way()) step.kind = ChartStep::Kind::kImpossible;
  return step;
}

std::vector<ChartStep> Interpreter::step(const ChartState& from, Input input) {
  if (input == kNone) return step(from, {.event = std::string(kSilentEvent)});
  std::vector<ChartStep> steps;
  for (const Statechart::Stimulus& stimulus : chart().stimuli[input])
    engine_->add_steps(from, stimulus, steps);
  return or_unchanged(std::move(steps), from);
}

std::vector<ChartStep> Interpreter::step(const ChartState& from, const Statechart::Stimulus& stimulus) {
  std::vector<ChartStep> steps;
  engine_->add_steps(from, stimulus, steps);
  return or_unchanged(std::move(steps), from);
}

std::vector<Input> Interpreter::offered(const ChartState& state) {
  std::vector<Input> inputs = engine_->offered_anywhere();
  Id before = kNone;
  for (const Id innermost : state.active) {
    for (Id id = innermost; id != kNone && (before == kNone || !engine_->tree.is_below(before, id));
         id = chart().nodes[id].parent) {
      for (const Id arrow : engine_->tree.leaving(id)) engine_->add_offers(chart().arrows[arrow], inputs);
    }
    before = innermost;
  }
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

bool Interpreter::is_complete(const ChartState& state) const {
  if (!engine_->tree.has_end()) return false;
  for (const Id innermost : state.active) {
    for (Id id = innermost; id != Statechart::kRoot; id = chart().nodes[id].parent) {
      if (engine_->tree.can_end(chart().nodes[id].parent) && !chart().nodes[id].ends) return false;
    }
  }
  return true;
}

std::vector<std::string> Interpreter::active_names(const ChartState& state) {
  std::vector<std::string> names;
  for (const Id id : state.active) {
    if (!engine_->names()[id].empty()) names.push_back(engine_->names()[id]);
  }
  std::ranges::sort(names);
  return names;
}

std::string Interpreter::observed(const ChartState& state) { return join(active_names(state), ","); }

std::string Interpreter::spell(const ChartState& state) {
  std::vector<std::string> notes;
  const Variables& variables = chart().variables;
  for (Id variable = 0; variable < state.values.size(); ++variable) {
    if (variables.types[variable].low == variables.types[variable].high) continue;
    notes.push_back(variables.names[variable] + "=" + variables.spell(variable, state.values[variable]));
  }
  if (state.data.size() > kLongestSpelledData) {
    notes.push_back(fmt::format("data {:x}", std::hash<std::string>{}(state.data)));
  } else if (!state.data.empty()) {
    notes.push_back(state.data);
  }
  for (const auto& [history, id] : state.history) notes.push_back("was " + engine_->names()[id]);
  for (const ChartState::Timer& timer : state.timers) {
    if (timer.node == kNone || timer.left != timer.delay)
      notes.push_back(fmt::format("{} in {}ms", timer.event, timer.left));
  }
  return notes.empty() ? observed(state) : fmt::format("{} [{}]", observed(state), join(notes, ", "));
}

}  // namespace misstep
