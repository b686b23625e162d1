#include "misstep/machine/player.hpp"

#include <algorithm>
#include <utility>

#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/import/constants.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/machine/machine.hpp"

namespace misstep {

ModelPlayer::ModelPlayer(Model model, const PlayOptions& options)
    : model_(without_modules(std::move(model))),
      options_(options),
      random_(options.seed),
      stepper_(model_),
      plain_(!model_.has_variables() && !model_.has_stack()),
      ends_anywhere_(std::ranges::none_of(model_.nodes, &Model::Node::accepting)) {
  for (const Model::Edge& edge : model_.edges) {
    if (edge.input == kNone)
      throw InputError(model_.where(edge), "this edge has no input, so the model cannot be played");
  }
  if (model_.statechart) chart_start_ = interpreter_.emplace(*model_.statechart).start().to;
  reset();
}

void ModelPlayer::reset() {
  now_ = stepper_.start();
  chart_now_ = chart_start_;
}

std::optional<std::string_view> ModelPlayer::step(Input input) {
  if (interpreter_) return take(interpreter_->step(chart_now_, input));
  return plain_ ? take(stepper_.outgoing().of(now_.state, input)) : take(stepper_.enabled(now_, input));
}

std::optional<std::string_view> ModelPlayer::step(std::string_view event) {
  if (const Input input = model_.inputs.find(event); input != kNone) return step(input);
  if (!interpreter_ || event.empty()) return answer_undrawn();
  return take(
      interpreter_->step(chart_now_, {.event = std::string(event), .delay = import::timer_delay(event, {})}));
}

std::optional<std::string_view> ModelPlayer::take(std::span<const Id> edges) {
  if (edges.empty()) return answer_undrawn();
  const Id edge = edges[choose(edges.size())];
  if (!plain_) stepper_.take(now_, edge);
  now_.state = model_.edges[edge].to;
  return answer(model_.has_outputs() ? std::string_view(model_.outputs[model_.edges[edge].output]) : "");
}

std::optional<std::string_view> ModelPlayer::take(std::vector<ChartStep> steps) {
  ChartStep& step = steps[choose(steps.size())];
  if (step.kind == ChartStep::Kind::kOverflow)
    throw NoVerdict("a counter of " + model_.file + " grows past what it can hold");
  if (step.kind != ChartStep::Kind::kTaken) return answer_undrawn();
  chart_now_ = std::move(step.to);
  answer_ = std::move(step.output);
  return answer(answer_);
}

std::optional<std::string_view> ModelPlayer::answer_undrawn() {
  const Undrawn undrawn = options_.undrawn.value_or(model_.undrawn);
  if (undrawn == Undrawn::kOpen && !options_.observe_states) return std::nullopt;
  return answer(undrawn == Undrawn::kRefused ? kRefusedOutput : kIgnoredOutput);
}

std::string_view ModelPlayer::answer(std::string_view output) {
  if (options_.observe_states) {
    answer_ = interpreter_ ? interpreter_->observed(chart_now_) : model_.states[now_.state];
    return import::vertex_name(answer_);
  }
  if (model_.has_outputs()) return output;
  return (interpreter_ ? ends_anywhere_ || interpreter_->is_complete(chart_now_) : stepper_.accepts(now_))
             ? "1"
             : "0";
}

}  // namespace misstep
