#include <memory>
#include <utility>

#include "misstep/report/html/machine_page.hpp"
#include "misstep/report/models/diff_report.hpp"

namespace misstep {
namespace {

/// Gives each model a picture of its own, in which its changed arrows are marked.
void add_apart(MachinePage& page, const ModelDiff& diff, const std::vector<std::string>& names) {
  for (std::size_t at = 0; at < diff.sides.size(); ++at) {
    const ModelDiff::Side& side = diff.sides[at];
    std::vector<Mark> marks(side.outline.arrows.size());
    for (const ArrowChange& change : side.changes.value_or(std::vector<ArrowChange>())) {
      if (change.after != kNone) marks[change.after] = Mark::kInstead;
    }
    page.add_lane({names[at]}, page.add_picture(names[at], side.outline, std::move(marks)));
  }
}

}  // namespace

PageBody diff_page(const ModelDiff& diff) {
  const std::vector<std::string> names = model_names(diff);
  MachinePage page;
  std::vector<MachinePage::Entry> changes;
  if (diff.sides.size() == 2 && diff.sides[1].changes) {
    page.add_lane({names[0]}, page.add_picture(names[0], diff.sides[0].outline));
    changes = page.add_version({names[1]}, diff.sides[1].outline, *diff.sides[1].changes);
  } else {
    add_apart(page, diff, names);
  }
  std::vector<std::unique_ptr<CourseFinder>> finders;
  for (const ModelDiff::Side& side : diff.sides) finders.push_back(course_finder(side.machine));
  page.add_differences(diff.differences, finders);
  const std::string heading = changes.size() == 1 ? "The changed arrow" : "Changed arrows";
  page.add_list(heading, std::move(changes));
  page.add_legend("taken", "this witness");
  page.add_legend("wrong", "as in " + names[0]);
  page.add_legend("instead", names.size() == 2 ? "as in " + names[1] : "another answer");
  return page.body();
}

}  // namespace misstep
