#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/conform/result.hpp"
#include "misstep/repair/repair_model.hpp"
#include "misstep/report/change_text.hpp"
#include "misstep/report/html/machine_page.hpp"
#include "misstep/statechart/chart_change.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostWrongRuns = 200;

using Entries = std::vector<MachinePage::Entry>;

Model without_chart(Model model) {
  model.statechart.reset();
  return model;
}

/// Of a chart, only `statechart` is changed, which is all that a page looks at.
Model after_changes(const Model& model, const EdgeChanges& changes) {
  if (!changes[0].chart) return without_chart(mended(model, changes));
  Statechart chart = *model.statechart;
  for (const EdgeChange& change : changes) apply_change(chart, *change.chart);
  Model changed = model;
  changed.statechart = std::make_shared<const Statechart>(std::move(chart));
  return changed;
}

/// A page with two lanes: the model, and the system as far as it is known.
class SystemPage {
 public:
  /// `model` may be null, for a page without a picture.
  explicit SystemPage(std::unique_ptr<CourseFinder> model) : finders_{std::move(model), nullptr} {
    page_.add_lane({"the model", "says"},
                   finders_[0] ? page_.add_picture("the model", finders_[0]->outline()) : kNone);
    page_.add_legend("taken", "what the system did");
    page_.add_legend("wrong", "what the model says");
  }

  /// The system is the model with some arrows changed, and shares its picture.
  void add_changed_system(std::unique_ptr<CourseFinder> system) {
    page_.add_version({"the system"}, system->outline(),
                      arrow_changes(finders_[0]->outline(), system->outline()));
    finders_[1] = std::move(system);
  }

  /// The system has a picture of its own, or none if it is null.
  void add_system(std::unique_ptr<CourseFinder> system) {
    page_.add_lane({"the system"}, system ? page_.add_picture("the system", system->outline()) : kNone);
    finders_[1] = std::move(system);
  }

  [[nodiscard]] std::vector<Course> courses(const std::vector<std::string>& inputs,
                                            const std::vector<std::string>& outputs) const {
    std::vector<Course> both;
    for (const auto& finder : finders_)
      both.push_back(finder ? finder->follow(inputs, outputs) : seen_course(outputs));
    both[1].outputs = seen_course(outputs).outputs;
    for (std::size_t at = 0; at < outputs.size() && finders_[0]; ++at) {
      if (both[0].outputs[at] == kRefusedOutput && finders_[0]->outline().texts.find(outputs[at]) == kNone)
        both[0].outputs[at] = outputs[at];
    }
    return both;
  }

  Word add_differences(const Differences& differences) {
    return page_.add_differences(differences, finders_);
  }

  /// Each change leads to its run among `witnesses`, or else to its state.
  void add_changes(const std::string& heading, const Model& model, const EdgeChanges& changes,
                   WordView witnesses) {
    const std::vector<Outline::Node>& nodes = finders_[0]->outline().nodes;
    Entries entries;
    for (std::size_t at = 0; at < changes.size(); ++at) {
      const auto [where, text] = describe(model, changes[at]);
      const auto node = std::ranges::find(nodes, changes[at].state, &Outline::Node::name);
      entries.push_back({{{text, at < witnesses.size() ? witnesses[at] : kNone,
                           node == nodes.end() ? kNone : static_cast<Id>(node - nodes.begin())}},
                         {{"", fmt::format("{}:{}", where.file, where.line)}}});
    }
    page_.add_list(heading, std::move(entries));
  }

  MachinePage& page() { return page_; }

 private:
  MachinePage page_;
  std::array<std::unique_ptr<CourseFinder>, 2> finders_;
};

/// The changes that the page shows as the system: none if it was learned instead.
EdgeChanges shown_changes(const Diagnosis& diagnosis) {
  if (diagnosis.system && !diagnosis.proof) return {};
  return diagnosis.changes.empty() && !diagnosis.suspects.empty() ? EdgeChanges{diagnosis.suspects[0]}
                                                                  : diagnosis.changes;
}

SystemPage pictures_of_test(const Model& model, const TestResult& result, const EdgeChanges& changes) {
  const Machine* const machine = result.machine.get();
  const Model* const changed = changes.empty() ? nullptr : result.diagnosis.model.get();
  const bool of_drawing = machine != nullptr && changed == &machine->drawn();
  if (changed != nullptr && (of_drawing || machine == nullptr || machine->is_as_drawn())) {
    SystemPage both(of_drawing ? course_finder(*machine) : course_finder(without_chart(*changed)));
    both.add_changed_system(course_finder(after_changes(*changed, changes),
                                          of_drawing ? *machine->options().undrawn : Undrawn::kOpen));
    return both;
  }
  SystemPage both(machine != nullptr    ? course_finder(*machine)
                  : model.has_modules() ? nullptr
                                        : course_finder(model, model.undrawn));
  if (changed != nullptr) {
    both.add_system(course_finder(after_changes(*changed, changes)));
  } else {
    both.add_system(result.diagnosis.system ? course_finder(*result.diagnosis.system) : nullptr);
  }
  return both;
}

/// `said` is what the model says to the last input, if the run is known to depart only there.
Id add_test_run(SystemPage& both, const TestResult& result, const std::string& title, const Run& run,
                WordView said = {}) {
  const std::vector<std::string> inputs = result.input_names.spell(run.inputs);
  std::vector<Course> courses = both.courses(inputs, result.outputs.spell(run.outputs));
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    if (!said.empty() || result.machine == nullptr) courses[0].outputs[at] = courses[1].outputs[at];
  }
  if (!said.empty() && !inputs.empty()) courses[0].outputs.back() = join(result.outputs.spell(said), " or ");
  return both.page().add_run(title, inputs, std::move(courses));
}

}  // namespace

PageBody test_page(const Model& model, const TestResult& result) {
  const Diagnosis& diagnosis = result.diagnosis;
  const EdgeChanges changes = shown_changes(diagnosis);
  SystemPage both = pictures_of_test(model, result, changes);
  Entries runs;
  const auto add = [&](const std::string& title, const Run& run, WordView said) {
    runs.push_back({{{title, add_test_run(both, result, title, run, said)}}});
  };
  const std::optional<Failure>& failure = result.failure;
  Differences differences = diagnosis.differences;
  if (diagnosis.all_differences_up_to == 0) differences.searched_length = 0;
  const auto listed = failure
                          ? std::ranges::find(differences.found, result.input_names.spell(failure->inputs),
                                              &Difference::witness)
                          : differences.found.end();
  if (failure && listed == differences.found.end()) {
    add("The failing run", {failure->inputs, failure->observed},
        failure->allowed.empty() ? WordView(failure->expected).last(1) : failure->allowed);
  }
  if (result.disagreement) {
    add("Once", result.disagreement->first, {});
    add("Then", result.disagreement->second, {});
  }
  if (runs.size() + differences.found.size() > 1 || changes.size() > 1)
    both.page().add_list("Runs", std::move(runs));
  const Word witness_runs = both.add_differences(differences);
  if (listed != differences.found.end())
    both.page().open_at(witness_runs[listed - differences.found.begin()]);
  if (changes.size() > 1) {
    Word witnesses;
    for (const Run& run : diagnosis.witnesses)
      witnesses.push_back(add_test_run(both, result, "The witness of a change", run));
    both.add_changes(diagnosis.proof ? "The cause" : "Suspected changes", *diagnosis.model, changes,
                     witnesses);
  }
  both.page().add_legend("instead", changes.empty() || diagnosis.proof
                                        ? "what the system does instead"
                                        : "what the system is suspected to do");
  return both.page().body();
}

PageBody repair_page(const Model& model, const RecordedRuns& runs, const ModelRepairs& result) {
  const EdgeChanges changes = result.repairs.empty() ? EdgeChanges() : result.repairs[0];
  const bool of_chart = changes.empty() || changes[0].chart;
  SystemPage both(course_finder(of_chart ? model : without_chart(model), model.undrawn));
  if (changes.empty()) {
    both.add_system(nullptr);
  } else {
    both.add_changed_system(course_finder(after_changes(model, changes), model.undrawn));
    both.add_changes("The repair", model, changes, {});
  }
  Entries entries;
  for (std::size_t at = 0; at < runs.runs.size() && entries.size() < kMostWrongRuns; ++at) {
    const std::vector<std::string> inputs = runs.inputs.spell(runs.runs[at].inputs);
    std::vector<Course> courses = both.courses(inputs, runs.outputs.spell(runs.runs[at].outputs));
    if (courses[0].outputs == courses[1].outputs) continue;
    const std::string title = fmt::format("{}:{}", runs.file, runs.lines[at]);
    entries.push_back({{{title, both.page().add_run(title, inputs, std::move(courses))}}});
  }
  both.page().add_list("Runs that the model gets wrong", std::move(entries));
  both.page().add_legend("instead", changes.empty() ? "what was recorded" : "the repair");
  return both.page().body();
}

}  // namespace misstep
