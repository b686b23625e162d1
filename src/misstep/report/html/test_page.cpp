#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/repair/repair_model.hpp"
#include "misstep/report/html/machine_page.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostWrongRuns = 200;

Model without_chart(Model model) {
  model.statechart.reset();
  return model;
}

/// A model and the same with changes, in one picture.
class MendedPage {
 public:
  MendedPage(const Model& model, const EdgeChanges& changes, MachinePage::Lane other)
      : in_model_(without_chart(model)),
        in_changed_(without_chart(mended(model, changes))),
        has_changes_(!changes.empty()) {
    page.add_lane({"the model", "says"}, page.add_picture(model.file, in_model_.outline()));
    if (changes.empty()) {
      page.add_lane(std::move(other));
      return;
    }
    entries = page.add_version(std::move(other), in_changed_.outline(),
                               arrow_changes(in_model_.outline(), in_changed_.outline()));
  }

  [[nodiscard]] std::vector<Course> courses(const std::vector<std::string>& inputs,
                                            const std::vector<std::string>& outputs) const {
    Course done = has_changes_ ? in_changed_.follow(inputs, outputs) : Course();
    done.outputs = seen_course(outputs).outputs;
    return {in_model_.follow(inputs, outputs), done};
  }

  MachinePage page;
  std::vector<MachinePage::Entry> entries;

 private:
  CourseFinder in_model_;
  CourseFinder in_changed_;
  bool has_changes_;
};

}  // namespace

PageBody test_page(const Model& model, const TestResult& result) {
  const Diagnosis& found = result.diagnosis;
  const EdgeChanges changes =
      found.changes.empty() && !found.suspects.empty() ? EdgeChanges{found.suspects[0]} : found.changes;
  MendedPage mended(found.model ? *found.model : model, changes, {"the system"});
  std::vector<MachinePage::Entry> runs;
  const auto add = [&](const std::string& title, const Word& inputs, const Word& outputs) {
    const std::vector<std::string> names = result.input_names.spell(inputs);
    runs.push_back(
        {{{title, mended.page.add_run(title, names, mended.courses(names, result.outputs.spell(outputs)))}}});
  };
  if (result.failure) add("The failing run", result.failure->inputs, result.failure->observed);
  if (result.disagreement) {
    add("Once", result.disagreement->first.inputs, result.disagreement->first.outputs);
    add("Then", result.disagreement->second.inputs, result.disagreement->second.outputs);
  }
  if (runs.size() > 1) mended.page.add_list("Runs", std::move(runs));
  if (mended.entries.size() > 1) mended.page.add_list("Changes", mended.entries);
  mended.page.add_legend("taken", "what the system did");
  mended.page.add_legend("wrong", "what the model says");
  mended.page.add_legend("instead", changes.empty() || found.proof ? "what the system does instead"
                                                                   : "what the system is suspected to do");
  return mended.page.body();
}

PageBody repair_page(const Model& model, const RecordedRuns& runs, const ModelRepairs& result) {
  MendedPage mended(model, result.repairs.empty() ? EdgeChanges() : result.repairs[0], {"the system"});
  std::vector<MachinePage::Entry> entries;
  for (std::size_t at = 0; at < runs.runs.size() && entries.size() < kMostWrongRuns; ++at) {
    const std::vector<std::string> inputs = runs.inputs.spell(runs.runs[at].inputs);
    std::vector<Course> courses = mended.courses(inputs, runs.outputs.spell(runs.runs[at].outputs));
    if (courses[0].outputs == courses[1].outputs) continue;
    const std::string title = fmt::format("{}:{}", runs.file, runs.lines[at]);
    entries.push_back({{{title, mended.page.add_run(title, inputs, std::move(courses))}}});
  }
  mended.page.add_list("The repair", mended.entries);
  mended.page.add_list("Runs that the model gets wrong", std::move(entries));
  mended.page.add_legend("taken", "this run");
  mended.page.add_legend("wrong", "what the model says");
  mended.page.add_legend("instead", result.repairs.empty() ? "what was recorded" : "the repair");
  return mended.page.body();
}

}  // namespace misstep
