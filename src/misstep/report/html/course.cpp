#include "misstep/report/html/course.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "misstep/spec/run_paths.hpp"
#include "misstep/statechart/interpreter.hpp"

namespace misstep {
namespace {

using Texts = std::span<const std::string>;

std::string undrawn_output(Undrawn undrawn) {
  return std::string(undrawn == Undrawn::kRefused ? kRefusedOutput : kIgnoredOutput);
}

Course follow_edges(const Stepper& stepper, Texts inputs, Texts outputs) {
  const Model& model = stepper.model();
  Run run;
  for (std::size_t at = 0; at < inputs.size() && model.inputs.find(inputs[at]) != kNone; ++at) {
    run.inputs.push_back(model.inputs.find(inputs[at]));
    run.outputs.push_back(at < outputs.size() ? model.outputs.find(outputs[at]) : kNone);
  }
  const std::size_t agreed = RunPaths(stepper, run, {model.file}).reach();
  std::fill(run.outputs.begin() + static_cast<std::ptrdiff_t>(agreed), run.outputs.end(), kNone);
  Course course = course_along(stepper, RunPaths(stepper, run, {model.file}).path());
  course.outputs.resize(inputs.size());
  return course;
}

class MachineCourses final : public CourseFinder {
 public:
  explicit MachineCourses(const Machine& machine)
      : CourseFinder(machine.drawn()), machine_(machine), stepper_(machine.flat()) {}

  Course follow(Texts inputs, Texts outputs) override {
    Course course = follow_edges(stepper_, inputs, outputs);
    for (Course::Place& place : course.places) {
      const WordView active = machine_.active(place.nodes[0]);
      place.nodes.assign(active.begin(), active.end());
    }
    for (Word& step : course.arrows) {
      for (const Id edge : std::exchange(step, {}))
        step.insert(step.end(), machine_.arrows(edge).begin(), machine_.arrows(edge).end());
    }
    return course;
  }

 private:
  const Machine& machine_;
  Stepper stepper_;
};

class EdgeCourses final : public CourseFinder {
 public:
  EdgeCourses(Model model, Undrawn undrawn)
      : CourseFinder(model), model_(std::move(model)), stepper_(model_), undrawn_(undrawn) {}

  Course follow(Texts inputs, Texts outputs) override {
    if (undrawn_ == Undrawn::kOpen) return follow_edges(stepper_, inputs, outputs);
    Configuration now = stepper_.start();
    Course course{.places = {{stepper_.spell(now), {now.state}}}};
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      const Input input = model_.inputs.find(inputs[at]);
      const auto output = [&](Id edge) {
        return model_.has_outputs() ? model_.outputs[model_.edges[edge].output] : "";
      };
      Word edges = input == kNone ? Word() : stepper_.enabled(now, input);
      std::ranges::stable_partition(
          edges, [&](Id edge) { return at < outputs.size() && output(edge) == outputs[at]; });
      edges.resize(std::min<std::size_t>(edges.size(), 1));
      if (!edges.empty()) stepper_.take(now, edges[0]);
      course.outputs.emplace_back(edges.empty() ? undrawn_output(undrawn_) : output(edges[0]));
      course.places.push_back({stepper_.spell(now), {now.state}});
      course.arrows.push_back(std::move(edges));
    }
    return course;
  }

 private:
  Model model_;
  Stepper stepper_;
  Undrawn undrawn_;
};

/// Keeps all the ways in which a chart can have gone, and returns one that goes furthest.
class ChartCourses final : public CourseFinder {
 public:
  ChartCourses(const Model& model, Undrawn undrawn)
      : CourseFinder(model),
        chart_(model.statechart),
        interpreter_(*chart_),
        undrawn_(undrawn),
        has_outputs_(model.has_outputs()) {}

  Course follow(Texts inputs, Texts outputs) override {
    std::vector<std::vector<Way>> layers{{{interpreter_.start()}}};
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      std::vector<Way> next = ways_on(layers.back(), chart_->inputs.find(inputs[at]));
      const auto fits = [&](const Way& way) {
        return at < outputs.size() &&
               (way.step.output == outputs[at] || outputs[at] == interpreter_.observed(way.step.to));
      };
      if (std::ranges::any_of(next, fits)) std::erase_if(next, std::not_fn(fits));
      if (next.empty()) break;
      next.resize(std::min(next.size(), kMostWays));
      layers.push_back(std::move(next));
    }
    Course course{.places = std::vector<Course::Place>(layers.size()),
                  .arrows = std::vector<Word>(layers.size() - 1)};
    course.outputs.resize(inputs.size());
    for (std::size_t at = layers.size(), chosen = 0; at-- > 0; chosen = layers[at][chosen].before) {
      const ChartStep& step = layers[at][chosen].step;
      course.places[at] = {interpreter_.spell(step.to), step.to.active};
      if (at == 0) break;
      course.outputs[at - 1] = has_outputs_ ? step.output : "";
      course.arrows[at - 1] = step.arrows;
    }
    return course;
  }

 private:
  static constexpr std::size_t kMostWays = 64;

  struct Way {
    ChartStep step;
    std::size_t before = 0;  // in the layer before
  };

  std::vector<Way> ways_on(const std::vector<Way>& ways, Input input) {
    std::vector<Way> next;
    for (std::size_t before = 0; before < ways.size() && input != kNone; ++before) {
      for (ChartStep& step : interpreter_.step(ways[before].step.to, input)) {
        if (step.kind == ChartStep::Kind::kUndrawn && undrawn_ != Undrawn::kOpen) {
          step.output = undrawn_output(undrawn_);
        } else if (step.kind != ChartStep::Kind::kTaken) {
          continue;
        }
        next.push_back({std::move(step), before});
      }
    }
    return next;
  }

  std::shared_ptr<const Statechart> chart_;
  Interpreter interpreter_;
  Undrawn undrawn_;
  bool has_outputs_;
};

}  // namespace

Course seen_course(std::span<const std::string> outputs) {
  return {.outputs = {outputs.begin(), outputs.end()}};
}

std::unique_ptr<CourseFinder> course_finder(const Machine& machine) {
  return std::make_unique<MachineCourses>(machine);
}

std::unique_ptr<CourseFinder> course_finder(Model model, Undrawn undrawn) {
  if (model.statechart) return std::make_unique<ChartCourses>(model, undrawn);
  return std::make_unique<EdgeCourses>(std::move(model), undrawn);
}

Course course_along(const Stepper& stepper, WordView edges) {
  const Model& model = stepper.model();
  Configuration now = stepper.start();
  Course course{.places = {{stepper.spell(now), {now.state}}}};
  Word arrows;
  for (const Id number : edges) {
    const Model::Edge& edge = model.edges[number];
    stepper.take(now, number);
    arrows.push_back(number);
    if (edge.input == kNone) continue;
    course.outputs.emplace_back(model.has_outputs() ? model.outputs[edge.output] : "");
    course.places.push_back({stepper.spell(now), {now.state}});
    course.arrows.push_back(std::exchange(arrows, {}));
  }
  return course;
}

}  // namespace misstep
