#include "misstep/report/html/course.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "misstep/spec/run_paths.hpp"

namespace misstep {
namespace {

std::optional<Machine> machine_if_needed(Model& model, const MachineOptions& options) {
  if (!model.statechart && options.observe == Observe::kAsDrawn &&
      options.undrawn.value_or(model.undrawn) == Undrawn::kOpen)
    return std::nullopt;
  constexpr double kSecondsToLayOut = 10;
  try {
    return prepare(model, options, Budget(kSecondsToLayOut));
  } catch (const std::runtime_error&) {
    model.statechart.reset();
    return std::nullopt;
  }
}

}  // namespace

CourseFinder::CourseFinder(Model model, const MachineOptions& options)
    : model_(std::move(model)),
      own_machine_(machine_if_needed(model_, options)),
      machine_(own_machine_ ? &*own_machine_ : nullptr),
      outline_(outline_of(own_machine_ ? own_machine_->drawn() : model_)),
      stepper_(own_machine_ ? own_machine_->flat() : model_) {}

CourseFinder::CourseFinder(const Machine& machine)
    : machine_(&machine), outline_(outline_of(machine.drawn())), stepper_(machine.flat()) {}

Course seen_course(std::span<const std::string> outputs) {
  return {.outputs = {outputs.begin(), outputs.end()}};
}

Course::Place CourseFinder::place(const Configuration& now) const {
  const WordView active = machine_ != nullptr ? machine_->active(now.state) : WordView(&now.state, 1);
  return {stepper_.spell(now), {active.begin(), active.end()}};
}

Course CourseFinder::along(WordView edges) const {
  const Model& model = stepper_.model();
  Configuration now = stepper_.start();
  Course course{.places = {place(now)}};
  Word arrows;
  for (const Id& number : edges) {
    const Model::Edge& edge = model.edges[number];
    stepper_.take(now, number);
    const WordView own = machine_ != nullptr ? machine_->arrows(number) : WordView(&number, 1);
    arrows.insert(arrows.end(), own.begin(), own.end());
    if (edge.input == kNone) continue;
    course.outputs.emplace_back(model.has_outputs() ? model.outputs[edge.output] : "");
    course.places.push_back(place(now));
    course.arrows.push_back(std::exchange(arrows, {}));
  }
  return course;
}

Course CourseFinder::follow(std::span<const std::string> inputs, std::span<const std::string> outputs) const {
  const Model& model = stepper_.model();
  Run run;
  for (std::size_t at = 0; at < inputs.size() && model.inputs.find(inputs[at]) != kNone; ++at) {
    run.inputs.push_back(model.inputs.find(inputs[at]));
    run.outputs.push_back(at < outputs.size() ? model.outputs.find(outputs[at]) : kNone);
  }
  const std::size_t agreed = RunPaths(stepper_, run, {model.file}).reach();
  std::fill(run.outputs.begin() + static_cast<std::ptrdiff_t>(agreed), run.outputs.end(), kNone);
  Course course = along(RunPaths(stepper_, run, {model.file}).path());
  course.outputs.resize(inputs.size());
  return course;
}

}  // namespace misstep
