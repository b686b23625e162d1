#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/learn/learn.hpp"
#include "misstep/repair/repair_model.hpp"
#include "misstep/report/drawing.hpp"
#include "misstep/report/html/pages.hpp"
#include "misstep/report/test_report.hpp"
#include "misstep/spec/run_paths.hpp"

namespace misstep {
namespace {

constexpr std::string_view kMachineScript =
#include "embedded/machine.js.inc"
    ;

constexpr std::size_t kMostRuns = 50;
constexpr std::size_t kMostStepsShown = 2000;
constexpr Id kMostStatesDrawnWhole = 60;
constexpr Id kStatesOfAPart = 25;
constexpr double kSecondsToDraw = 20;

constexpr const char* kRunColour = "#1a63c9";
constexpr const char* kWrongColour = "#d1242f";
constexpr const char* kInsteadColour = "#9a3fd1";

std::string picture(const Model& model, const Marks& marks) {
  try {
    const Id states = model.states.size() <= kMostStatesDrawnWhole ? kMostStatesDrawnWhole : kStatesOfAPart;
    const std::string svg = render(drawing_of(model, marks, states), "svg", Budget(kSecondsToDraw));
    return svg.substr(svg.find("<svg"));
  } catch (const std::runtime_error& error) {
    return fmt::format("<p>No picture: {}</p>", escape_markup(error.what()));
  }
}

PageBody machine_body(const Model& model, const Marks& marks, const Json& data) {
  return {fmt::format(R"(<main class="machine">
<section><div id="tools" class="bar"></div><div id="picture">{}</div></section>
<section id="walk"></section>
</main>)",
                      picture(model, marks)),
          json_text(data), kMachineScript};
}

// Follows runs, given in other numbers for the same names, through a model.
class Follower {
 public:
  struct Step {
    Id edge;
    std::string to;  // with its variables and stack
  };

  explicit Follower(const Model& model) : stepper_(model) {}

  // A step for each input, as far as the model defines them. Choices follow the outputs while they can.
  [[nodiscard]] std::vector<Step> steps(const std::vector<std::string>& inputs,
                                        const std::vector<std::string>& outputs) const {
    const Model& model = stepper_.model();
    Run run;
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      run.inputs.push_back(model.inputs.find(inputs[at]));
      run.outputs.push_back(model.outputs.find(outputs[at]));
    }
    const std::size_t agreed = RunPaths(stepper_, run, {model.file}).reach();
    std::fill(run.outputs.begin() + static_cast<std::ptrdiff_t>(agreed), run.outputs.end(), kNone);
    std::vector<Step> all;
    Configuration now = stepper_.start();
    for (const Id edge : RunPaths(stepper_, run, {model.file}).path()) {
      stepper_.take(now, edge);
      if (model.edges[edge].input != kNone) all.push_back({edge, stepper_.spell(now)});
    }
    return all;
  }

 private:
  Stepper stepper_;
};

// A model, changes to it, and runs through both. Beside each changed edge, what it does instead is drawn.
class MarkedModel {
 public:
  MarkedModel(const Model& model, const EdgeChanges& changes, const char* instead)
      : model_(model), changed_(mended(model, changes)), in_model_(model_), in_changed_(changed_) {
    EdgeChanges additions = changes;
    Id added = model.edges.size();
    marks_.edge_colours.resize(model.edges.size());
    for (EdgeChange& change : additions) {
      drawn_as_[change.edge == kNone ? added++ : change.edge] = marks_.edge_colours.size();
      marks_.edge_colours.emplace_back(kInsteadColour);
      if (change.edge != kNone) marks_.edge_colours[change.edge] = kWrongColour;
      change.edge = kNone;
    }
    drawn_ = mended(model, additions);
    for (Id edge = model.edges.size(); edge < drawn_.edges.size(); ++edge) focus_on(edge);
    for (const EdgeChange& change : changes) {
      if (change.edge != kNone) focus_on(change.edge);
    }
    data_ = {{"initial", model.initial}, {"runs", Json::array()}, {"legend", Json::array()}};
    if (changes.empty()) return;
    data_["legend"].push_back({kWrongColour, "what the model says"});
    data_["legend"].push_back({kInsteadColour, instead});
  }

  [[nodiscard]] std::size_t runs() const { return data_["runs"].size(); }

  // With `only_wrong`, a run that the model gives is left out.
  void add_run(const std::string& title, const std::vector<std::string>& inputs,
               const std::vector<std::string>& outputs, bool only_wrong) {
    const std::vector<Follower::Step> said = in_model_.steps(inputs, outputs);
    std::size_t right = 0;
    while (right < said.size() && output_of(said[right].edge) == outputs[right]) ++right;
    if (only_wrong && right == inputs.size()) return;
    const std::vector<Follower::Step> done =
        drawn_as_.empty() ? std::vector<Follower::Step>() : in_changed_.steps(inputs, outputs);
    const std::size_t first = std::max(right, kMostStepsShown / 2) - kMostStepsShown / 2;
    Json steps = Json::array();
    for (std::size_t at = first; at < std::min(inputs.size(), first + kMostStepsShown); ++at) {
      Json step{{"input", inputs[at]}, {"observed", outputs[at]}};
      if (at < said.size()) step["model"] = move_json(said[at].edge, said[at].to);
      if (at < done.size())
        step["system"] = move_json(
            drawn_as_.contains(done[at].edge) ? drawn_as_[done[at].edge] : done[at].edge, done[at].to);
      steps.push_back(std::move(step));
    }
    if (runs() == 0) mark_run(std::span(said).first(std::min(right + 1, said.size())));
    data_["runs"].push_back({{"title", title}, {"hidden", first}, {"steps", std::move(steps)}});
  }

  [[nodiscard]] PageBody body() const { return machine_body(drawn_, marks_, data_); }

 private:
  [[nodiscard]] std::string output_of(Id edge) const {
    return drawn_.has_outputs() ? drawn_.outputs[drawn_.edges[edge].output] : "";
  }

  [[nodiscard]] Json move_json(Id edge, const std::string& name) const {
    return {{"edge", edge},
            {"from", drawn_.edges[edge].from},
            {"to", drawn_.edges[edge].to},
            {"name", name},
            {"output", output_of(edge)}};
  }

  void focus_on(Id edge) {
    marks_.focus.insert(marks_.focus.end(), {drawn_.edges[edge].from, drawn_.edges[edge].to});
  }

  // The end of a run matters most, so a part of a large model is chosen from there.
  void mark_run(std::span<const Follower::Step> steps) {
    for (std::size_t at = steps.size(); at-- > 0;) {
      focus_on(steps[at].edge);
      if (marks_.edge_colours[steps[at].edge].empty()) marks_.edge_colours[steps[at].edge] = kRunColour;
    }
    data_["legend"].push_back({kRunColour, "the failing run"});
  }

  const Model& model_;
  Model changed_;
  Model drawn_;
  Follower in_model_;
  Follower in_changed_;
  std::map<Id, Id> drawn_as_;  // an edge of `changed_` that differs, in `drawn_`
  Marks marks_;
  Json data_;
};

}  // namespace

PageBody test_page(const Model& model, const TestResult& result) {
  const NamedDiagnosis found = named_diagnosis(model, result);
  const EdgeChanges changes =
      found.changes.empty() && !found.suspects.empty() ? EdgeChanges{found.suspects[0]} : found.changes;
  MarkedModel marked(
      found.model, changes,
      result.diagnosis.proved_for_states > 0 ? "what the system does" : "what the system is suspected to do");
  const auto add = [&](const std::string& title, const Word& inputs, const Word& outputs) {
    marked.add_run(title, model.inputs.spell(inputs), result.outputs.spell(outputs), false);
  };
  if (result.failure) add("The failing run", result.failure->inputs, result.failure->observed);
  if (result.disagreement) {
    add("Once", result.disagreement->first.inputs, result.disagreement->first.outputs);
    add("Then", result.disagreement->second.inputs, result.disagreement->second.outputs);
  }
  return marked.body();
}

PageBody repair_page(const Model& model, const RecordedRuns& runs, const ModelRepairs& result) {
  MarkedModel marked(model, result.repairs.empty() ? EdgeChanges() : result.repairs[0], "the repair");
  for (std::size_t at = 0; at < runs.runs.size() && marked.runs() < kMostRuns; ++at) {
    marked.add_run(fmt::format("{}:{}", runs.file, runs.lines[at]), runs.inputs.spell(runs.runs[at].inputs),
                   runs.outputs.spell(runs.runs[at].outputs), true);
  }
  return marked.body();
}

PageBody learning_page(const Learning& learning) {
  if (!learning.has_model()) return {};
  const Model model = learning.model();
  Json moves = Json::array();
  for (State state = 0; state < model.states.size(); ++state) {
    for (Input input = 0; input < model.inputs.size(); ++input) {
      const Mealy::Move& move = learning.machine.move(state, input);
      moves.push_back(move.defined() ? Json{move.to, move.output} : Json());
    }
  }
  const Json table{{"states", model.states.all()},
                   {"inputs", model.inputs.all()},
                   {"outputs", model.outputs.all()},
                   {"moves", std::move(moves)}};
  return machine_body(
      model, {},
      {{"initial", model.initial}, {"runs", Json::array()}, {"legend", Json::array()}, {"table", table}});
}

}  // namespace misstep
