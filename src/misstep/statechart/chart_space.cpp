#include "misstep/statechart/chart_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {

ChartSpace::ChartSpace(const Model& model, Match match)
    : model_(model),
      match_(model.has_outputs() ? match : Match::kInputs),
      interpreter_(*model.statechart),
      events_(edge_events(model, match).names),
      ends_anywhere_(std::ranges::none_of(model.nodes, &Model::Node::accepting)) {
  number(interpreter_.start().to);
}

State ChartSpace::number(ChartState state) {
  const auto [entry, is_new] = numbers_.try_emplace(std::move(state), static_cast<State>(states_.size()));
  if (is_new) {
    const ChartState& added = *states_.emplace_back(&entry->first);
    bytes_ += 2 * sizeof(ChartState) + added.data.size() + added.timers.size() * sizeof(ChartState::Timer) +
              (added.active.size() + added.history.size() + added.values.size()) * sizeof(Value);
  }
  return entry->second;
}

Id ChartSpace::event_of(Input input, const ChartStep& step) const {
  if (match_ == Match::kInputs) return input;
  const Id event =
      events_.find(match_ == Match::kOutputs ? step.output : paired_event(model_.inputs[input], step.output));
  if (event != kNone) return event;
  throw NoVerdict(
      fmt::format("{} is too large for all its outputs to be listed, and {} is not among those that were",
                  model_.file, excerpt(step.output)));
}

void ChartSpace::moves(State state, std::vector<Move>& moves) {
  moves.clear();
  for (const Input input : interpreter_.offered(*states_[state])) {
    for (ChartStep& step : interpreter_.step(*states_[state], input)) {
      if (step.kind == ChartStep::Kind::kOverflow)
        throw NoVerdict(fmt::format("a counter of {} grows past what it can hold", model_.file));
      if (step.kind != ChartStep::Kind::kTaken || step.redundant) continue;
      moves.push_back(
          {event_of(input, step), number(std::move(step.to)), model_.has_outputs() ? input : kNone});
    }
  }
}

}  // namespace misstep
