#include "misstep/fault/chart_mutants.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/fault/action_faults.hpp"

namespace misstep {
namespace {

using ActionTexts = std::vector<std::string>;

constexpr std::size_t kMostCopies = 256;
constexpr std::size_t kMostKeptSteps = 1'000'000;
constexpr std::string_view kBetweenActions = "; ";
// No drawing has these as actions.
constexpr std::string_view kHole = "\x01";
constexpr std::string_view kNeverSettles = "\x02";

// In the steps of `Mutants::work`, without and with JavaScript.
constexpr std::uint64_t work_of_step(bool javascript) { return javascript ? 3000 : 200; }
constexpr std::uint64_t work_of_engine(bool javascript) { return javascript ? 300'000 : 0; }

ActionTexts action_texts(std::string_view output) {
  ActionTexts texts;
  if (output == kNoOutput) return texts;
  for (std::size_t at = 0; (at = output.find(kBetweenActions)) != std::string_view::npos;
       output.remove_prefix(at + kBetweenActions.size()))
    texts.emplace_back(output.substr(0, at));
  texts.emplace_back(output);
  return texts;
}

// `all` without the first of each of `some`.
ActionTexts without(ActionTexts all, const ActionTexts& some) {
  for (const std::string& text : some) {
    if (const auto found = std::ranges::find(all, text); found != all.end()) all.erase(found);
  }
  return all;
}

// What must stand for the one hole in `pattern` to make it `wanted`.
std::optional<ActionTexts> filling(const ActionTexts& pattern, const ActionTexts& wanted) {
  if (std::ranges::count(pattern, kHole) != 1 || wanted.size() + 1 < pattern.size()) return std::nullopt;
  const auto hole = std::ranges::find(pattern, kHole);
  const auto first = wanted.begin() + (hole - pattern.begin());
  const auto last = wanted.end() - (pattern.end() - hole - 1);
  if (!std::equal(pattern.begin(), hole, wanted.begin()) || !std::equal(hole + 1, pattern.end(), last))
    return std::nullopt;
  return ActionTexts(first, last);
}

Word sorted_arrows(ChartStep step) {
  std::ranges::sort(step.arrows);
  return std::move(step.arrows);
}

}  // namespace

ChartMutants::ChartMutants(const Model& drawn, const MachineOptions& options, Names outputs)
    : Mutants(options, std::move(outputs)),
      model_(drawn),
      chart_(*drawn.statechart),
      has_outputs_(drawn.has_outputs()),
      has_regions_(
          std::ranges::count(chart_.nodes, Statechart::Node::Kind::kParallel, &Statechart::Node::kind) > 0),
      leaving_(chart_.nodes.size()),
      interpreter_(chart_),
      faults_(chart_, sorted_arrows(interpreter_.start())) {
  for (Id arrow = 0; arrow < arrow_count(); ++arrow) leaving_[chart_.arrows[arrow].from].push_back(arrow);
}

Id ChartMutants::number(ChartState state) {
  const auto [entry, is_new] =
      numbers_.try_emplace(std::move(state), static_cast<Id>(configurations_.size()));
  if (is_new) configurations_.push_back(&entry->first);
  return entry->second;
}

ChartMutants::Copy& ChartMutants::copy_with(FaultView faults) {
  Faults key;
  for (const Fault& fault : faults) {
    if (fault.output == kNone && fault.edit == kNone && fault.arrow < arrow_count()) continue;
    auto same = fault.arrow == kNone ? key.end() : std::ranges::find(key, fault.arrow, &Fault::arrow);
    if (same == key.end()) same = key.insert(same, {.arrow = fault.arrow});
    if (fault.output != kNone) same->output = fault.output;
    if (fault.edit != kNone) same->edit = fault.edit;
  }
  if (const auto known = copies_.find(key); known != copies_.end()) return known->second;
  if (copies_.size() >= kMostCopies) copies_.clear();
  charge(work_of_engine(chart_.javascript) + 15 * (chart_.nodes.size() + chart_.arrows.size()));
  Copy& copy = copies_[key];
  copy.chart = chart_;
  for (const Fault& fault : key) {
    const ChartChange change = faults_.change(fault);
    if (change.kind == ChartChange::Kind::kAdded) copy.added.push_back(fault.arrow);
    apply_change(copy.chart, change);
  }
  copy.interpreter.emplace(copy.chart);
  return copy;
}

// Without a configuration, it is the start.
ChartStep ChartMutants::interpret(FaultView faults, Id configuration, Input input) {
  charge(work_of_step(chart_.javascript));
  Copy& copy = copy_with(faults);
  std::vector<std::pair<std::vector<Id>*, std::vector<Id>>> drawn_targets;
  for (const Fault& fault : faults) {
    if (fault.to == kNone) continue;
    const auto added = static_cast<Id>(std::ranges::find(copy.added, fault.arrow) - copy.added.begin());
    std::vector<Id>& to =
        copy.chart.arrows[fault.arrow < arrow_count() ? fault.arrow : arrow_count() + added].to;
    drawn_targets.emplace_back(&to, std::exchange(to, {fault.to}));
  }
  ChartStep step;
  try {
    step = configuration == kNone
               ? copy.interpreter->start()
               : std::move(copy.interpreter->step(*configurations_[configuration], input).front());
  } catch (const InputError&) {
    charge(1000 * work_of_step(chart_.javascript));
    step = {.to = configuration == kNone ? ChartState() : *configurations_[configuration],
            .output = std::string(kNeverSettles)};
  }
  if (configuration == kNone && (step.kind != ChartStep::Kind::kTaken || step.to.active.empty()))
    step = interpreter_.start();
  for (auto at = drawn_targets.rbegin(); at != drawn_targets.rend(); ++at) *at->first = std::move(at->second);
  for (Id& arrow : step.arrows) {
    if (arrow >= arrow_count()) arrow = copy.added[arrow - arrow_count()];
  }
  for (const Fault& fault : faults) {
    if (can_be_drawn(fault) || std::ranges::count(step.arrows, fault.arrow) == 0) continue;
    const ActionTexts left = without(action_texts(step.output), faults_.outputs(fault).skipped);
    step.output = left.empty() ? std::string(kNoOutput) : join(left, kBetweenActions);
  }
  return step;
}

Id ChartMutants::start(FaultView faults) { return step(faults, kNone, kNone).to; }

// Beside the arrows that are taken: those that could be added, and those that another region's arrow may
// have preempted only because of their targets. Where events are open, an arrow can be added only to a state
// that would otherwise take its parent's.
Word ChartMutants::bearing_on(const ChartStep& step, Id configuration, Input input) const {
  Word arrows = step.arrows;
  const bool open = options().undrawn == Undrawn::kOpen;
  const auto takes_input = [&](Id arrow) {
    return std::ranges::any_of(chart_.stimuli[input], [&](const Statechart::Stimulus& stimulus) {
      return matches_event(chart_.rules, chart_.arrows[arrow].event, stimulus.event);
    });
  };
  for (const Id innermost : configurations_[configuration]->active) {
    for (Id node = innermost; node != kNone; node = chart_.nodes[node].parent) {
      if (has_regions_) std::ranges::copy_if(leaving_[node], std::back_inserter(arrows), takes_input);
      const auto leaves = [&](bool above) {
        return std::ranges::any_of(step.arrows, [&](Id arrow) {
          const Id from = arrow < arrow_count() ? chart_.arrows[arrow].from : kNone;
          return from != kNone && (above ? from != node && chart_.is_within(node, from) : from == node);
        });
      };
      if (leaves(false)) break;
      const Id added = faults_.addition(node, input);
      if (added != kNone && !chart_.nodes[node].name.empty() && node != Statechart::kRoot &&
          (!open || (node == innermost && leaves(true))))
        arrows.push_back(added);
    }
  }
  return arrows;
}

Mutants::Step ChartMutants::new_step(FaultView faults, Id configuration, Input input) {
  ChartStep step = interpret(faults, configuration, input);
  const bool taken = step.kind == ChartStep::Kind::kTaken;
  const bool open = !taken && (step.kind != ChartStep::Kind::kUndrawn || options().undrawn == Undrawn::kOpen);
  if (!taken) step.output = undrawn_actions();
  const bool actions_alone = has_outputs_ && options().observe == Observe::kOutputs;
  const Output output = actions_alone
                            ? observed(step.output, {}, false)
                            : observed(has_outputs_ ? step.output : "", interpreter_.observed(step.to),
                                       interpreter_.is_complete(step.to));
  const Word* const bearing =
      arrow_set(configuration == kNone ? step.arrows : bearing_on(step, configuration, input));
  return {output, number(std::move(step.to)), open, arrow_set(std::move(step.arrows)), bearing};
}

Mutants::Step ChartMutants::step(FaultView faults, Id configuration, Input input) {
  if (!faults.empty() && !faults_.is_global(faults.back())) {
    const Step before = step(faults.first(faults.size() - 1), configuration, input);
    if (!std::ranges::binary_search(*before.bearing, faults.back().arrow)) return before;
  }
  charge(4);
  if (steps_.size() >= kMostKeptSteps) {
    keys_ = {};
    steps_.clear();
  }
  key_ = {configuration, input};
  for (const Fault& fault : faults)
    key_.insert(key_.end(), {fault.arrow, fault.to, fault.output, fault.edit});
  const Id known = keys_.add(key_);
  if (known == steps_.size()) steps_.push_back(new_step(faults, configuration, input));
  return steps_[known];
}

// Each place that can have outputs gets a hole, and the step shows what must stand there.
Faults ChartMutants::output_faults(FaultView faults, Id configuration, Input input, Output wanted) {
  const std::optional<std::string> actions = actions_in(wanted);
  const Step now = step(faults, configuration, input);
  if (!actions || !has_outputs_ || now.taken->empty()) return {};
  const ActionTexts texts = action_texts(*actions);
  const ActionTexts hole{std::string(kHole)};
  Faults with(faults.begin(), faults.end());
  with.emplace_back();
  const auto actions_with = [&](const Fault& fault) {
    with.back() = fault;
    return action_texts(interpret(with, configuration, input).output);
  };
  const ActionTexts given = action_texts(interpret(faults, configuration, input).output);

  Faults found;
  Faults undrawable;
  for (const Id arrow : *now.taken) {
    const ActionTexts pattern = actions_with(faults_.with_outputs(arrow, {hole}));
    if (const std::optional<ActionTexts> own = filling(pattern, texts)) {
      found.push_back(faults_.with_outputs(arrow, {*own}));
    } else if (arrow >= arrow_count() || !chart_.nodes[chart_.arrows[arrow].from].is_pseudo()) {
      const ActionTexts others = without(pattern, hole);
      undrawable.push_back(faults_.with_outputs(arrow, {without(texts, others), without(others, texts)}));
    }
  }
  for (Id node = 0; node < chart_.nodes.size(); ++node) {
    for (const ChartChange::Kind kind : {ChartChange::Kind::kEntry, ChartChange::Kind::kExit}) {
      const bool entry = kind == ChartChange::Kind::kEntry;
      const ActionTexts drawn = outputs_in(entry ? chart_.nodes[node].entry : chart_.nodes[node].exit);
      if (drawn.empty() || std::ranges::count(given, drawn.front()) == 0) continue;
      if (const auto own = filling(actions_with(faults_.with_outputs(kind, node, hole)), texts))
        found.push_back(faults_.with_outputs(kind, node, *own));
    }
  }
  found.insert(found.end(), undrawable.begin(), undrawable.end());
  return found;
}

bool ChartMutants::is_unusual(const Fault& fault) const {
  const bool added = fault.arrow != kNone && fault.arrow >= arrow_count();
  return added ? options().undrawn == Undrawn::kOpen : faults_.is_unusual(fault);
}

bool ChartMutants::can_be_drawn(const Fault& fault) const {
  return fault.output == kNone || faults_.outputs(fault).skipped.empty();
}

EdgeChange ChartMutants::change(const Fault& fault) const {
  EdgeChange change = spelled(chart_, faults_.change(fault));
  change.variables = faults_.declarations_after(fault, model_.variables);
  return change;
}

}  // namespace misstep
