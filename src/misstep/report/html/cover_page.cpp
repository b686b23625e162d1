#include <fmt/core.h>

#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/report/html/machine_page.hpp"
#include "misstep/report/plans/cover_report.hpp"

namespace misstep {
namespace {

/// The tests of a cover in the chart that it is for, or else in the cover's own model.
class CoverCourses {
 public:
  CoverCourses(const Cover& cover, const Model* chart) : cover_(cover), model_(cover.model) {
    model_.statechart.reset();
    finder_ = course_finder(chart != nullptr ? *chart : model_);
    if (chart == nullptr) stepper_.emplace(model_);
  }

  [[nodiscard]] const Outline& outline() const { return finder_->outline(); }

  [[nodiscard]] Course of(WordView test) const {
    if (stepper_) return course_along(*stepper_, test);
    const Run run = run_of(cover_, test);
    return finder_->follow(model_.inputs.spell(run.inputs), model_.outputs.spell(run.outputs));
  }

  [[nodiscard]] std::vector<Mark> marks() const {
    std::set<std::pair<std::string, std::size_t>> missed;
    for (const std::vector<Gap>* gaps : {&cover_.uncoverable, &cover_.not_reached}) {
      for (const Gap& gap : *gaps) {
        if (gap.to) missed.emplace(gap.where.file, gap.where.line);
      }
    }
    std::vector<Mark> marks;
    for (const Outline::Arrow& arrow : std::span(outline().arrows).first(outline().own_arrows))
      marks.push_back(missed.contains({outline().texts[arrow.file], arrow.line}) ? Mark::kWrong
                                                                                 : Mark::kPlain);
    for (const Word& test : cover_.tests) {
      for (const Word& arrows : stepper_ ? std::vector<Word>{test} : of(test).arrows) {
        for (const Id arrow : arrows) marks[arrow] = Mark::kCovered;
      }
    }
    return marks;
  }

 private:
  const Cover& cover_;
  Model model_;
  std::unique_ptr<CourseFinder> finder_;
  std::optional<Stepper> stepper_;
};

void add_gaps(MachinePage& page, const Cover& cover, const Outline& outline) {
  Names nodes;
  for (const Outline::Node& node : outline.nodes) nodes.add(node.name);
  std::vector<MachinePage::Entry> gaps;
  for (const std::vector<Gap>* list : {&cover.uncoverable, &cover.not_reached}) {
    for (const Gap& gap : *list) {
      gaps.push_back({{{.text = goal_text(gap), .node = nodes.find(gap.state)}},
                      {{"", fmt::format("{}:{}: {}", gap.where.file, gap.where.line, reason_text(gap))}}});
    }
  }
  const std::string heading = counted(gaps.size(), "goal") + " not covered";
  page.add_list(heading, std::move(gaps));
}

void add_tests(MachinePage& page, const Cover& cover, const CoverCourses& courses) {
  constexpr std::size_t kInputsNamed = 6;
  std::vector<MachinePage::Entry> tests;
  for (const Word& test : cover.tests) {
    const std::vector<std::string> inputs = cover.model.inputs.spell(run_of(cover, test).inputs);
    const std::string title = fmt::format("Test {}", tests.size() + 1);
    const Id run = page.add_run(title, inputs, {courses.of(test)});
    if (run == kNone) break;
    tests.push_back(
        {{{title, run}}, {{"", counted(inputs.size(), "input") + ": " + list_some(inputs, kInputsNamed)}}});
  }
  const std::string share = tests.size() < cover.test_count ? grouped(tests.size()) + " of " : "";
  page.add_list(share + counted(cover.test_count, "test"), std::move(tests));
}

}  // namespace

PageBody cover_page(const Model& model, const Cover& cover) {
  const CoverCourses courses(cover, model.statechart && !model.has_modules() ? &model : nullptr);
  MachinePage page;
  page.add_lane({"the model"}, page.add_picture(model.file, courses.outline(), courses.marks()));
  add_gaps(page, cover, courses.outline());
  add_tests(page, cover, courses);
  page.add_legend("taken", "this test");
  page.add_legend("covered", "another test");
  page.add_legend("wrong", "no test");
  return page.body();
}

}  // namespace misstep
