#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/report/cover_report.hpp"
#include "misstep/report/html/machine_page.hpp"

namespace misstep {
namespace {

Course course_of_test(const Cover& cover, const CourseFinder& finder, WordView test) {
  if (finder.by_edges()) return finder.along(test);
  const Run run = run_of(cover, test);
  return finder.follow(cover.model.inputs.spell(run.inputs), cover.model.outputs.spell(run.outputs));
}

/// An arrow is missed only if it was a goal, which a start is not.
std::vector<Mark> coverage_marks(const Cover& cover, const CourseFinder& finder) {
  const Outline& outline = finder.outline();
  std::vector<Mark> marks(outline.own_arrows);
  for (Id arrow = 0;
       arrow < marks.size() && cover.options.criterion != Criterion::kStates && !cover.options.count_only;
       ++arrow) {
    if (outline.nodes[outline.arrows[arrow].from].is_state()) marks[arrow] = Mark::kWrong;
  }
  for (const Word& test : cover.tests) {
    for (const Word& arrows :
         finder.by_edges() ? std::vector<Word>{test} : course_of_test(cover, finder, test).arrows) {
      for (const Id arrow : arrows) marks[arrow] = Mark::kCovered;
    }
  }
  return marks;
}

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

void add_tests(MachinePage& page, const Cover& cover, const CourseFinder& finder) {
  constexpr std::size_t kInputsNamed = 6;
  std::vector<MachinePage::Entry> tests;
  for (const Word& test : cover.tests) {
    const std::vector<std::string> inputs = cover.model.inputs.spell(run_of(cover, test).inputs);
    const std::string title = fmt::format("Test {}", tests.size() + 1);
    const Id run = page.add_run(title, inputs, {course_of_test(cover, finder, test)});
    if (run == kNone) break;
    tests.push_back(
        {{{title, run}}, {{"", counted(inputs.size(), "input") + ": " + list_some(inputs, kInputsNamed)}}});
  }
  const std::string share = tests.size() < cover.test_count ? grouped(tests.size()) + " of " : "";
  page.add_list(share + counted(cover.test_count, "test"), std::move(tests));
}

}  // namespace

PageBody cover_page(const Cover& cover) {
  const CourseFinder finder(cover.model, {.undrawn = Undrawn::kOpen, .observe = Observe::kAsDrawn});
  MachinePage page;
  page.add_lane({"the model"},
                page.add_picture(cover.model.file, finder.outline(), coverage_marks(cover, finder)));
  add_gaps(page, cover, finder.outline());
  add_tests(page, cover, finder);
  page.add_legend("taken", "this test");
  page.add_legend("covered", "another test");
  page.add_legend("wrong", "no test");
  return page.body();
}

}  // namespace misstep
