#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "misstep/compare/arrow_changes.hpp"
#include "misstep/compare/differences.hpp"
#include "misstep/report/html/course.hpp"
#include "misstep/report/html/pages.hpp"
#include "misstep/report/picture/drawing.hpp"

namespace misstep {

/// Collects what machine.js shows: pictures of models, runs through them, and lists that lead to both.
///
/// A *lane* is one party to the runs, such as the model or the system. It may have a picture of its own,
/// share the first lane's, or have none. All lanes are added before any run.
class MachinePage {
 public:
  struct Lane {
    std::string name;
    std::string says = "answers";  ///< "On coin, the model says tea"
  };

  struct Link {
    std::string text;
    Id run = kNone;   ///< where it leads, if anywhere: to a run,
    Id node = kNone;  ///< or to a node of a picture
    Id picture = 0;
  };
  struct Entry {
    std::vector<Link> links;
    std::vector<std::pair<std::string, std::string>> lines;  ///< who and what; a remark has no who
  };

  /// Returns the number of the picture. `marks` are by arrow.
  Id add_picture(std::string name, Outline outline, std::vector<Mark> marks = {});
  void add_lane(Lane lane, Id picture = kNone);
  /// A lane whose model is a version of the first picture's. Its changed arrows join that picture, beside
  /// those that they replace. Returns an entry for each change.
  std::vector<Entry> add_version(Lane lane, const Outline& outline, std::span<const ArrowChange> changes);

  /// `courses` are by lane. A step is wrong where their outputs differ. Returns the run's number, or `kNone`
  /// if the page is full. `loop` is the step from which it repeats.
  Id add_run(std::string title, std::vector<std::string> inputs, std::vector<Course> courses,
             std::optional<std::size_t> loop = {});
  /// Lists `differences`, each with its witness as a run. `finders` are by lane, and null for one without a
  /// picture.
  /// Returns the runs, by difference.
  Word add_differences(const Differences& differences,
                       std::span<const std::unique_ptr<CourseFinder>> finders);
  /// The page opens with this run, and not with the first.
  void open_at(Id run) { first_run_ = run; }
  /// An empty list is left out.
  void add_list(std::string heading, std::vector<Entry> entries);
  /// Says what a colour of page.css means: "taken", "wrong", "instead", "covered" or "unsure".
  void add_legend(std::string colour, std::string meaning);

  /// Runs Graphviz for each picture that is small enough.
  [[nodiscard]] PageBody body() const;

 private:
  struct Picture {
    std::string name;
    Outline outline;
    std::vector<Mark> marks;
  };
  struct PlacedLane {
    Lane lane;
    Id picture = kNone;
    Word nodes;  // of a version, in the picture; empty for any other lane
    Word arrows;
  };
  struct PageRun {
    std::string title;
    std::size_t hidden = 0;  // steps before the first one
    std::vector<std::string> inputs;
    std::vector<Course> courses;
    std::vector<std::size_t> wrong;
    std::optional<std::size_t> loop;
  };

  std::vector<Picture> pictures_;
  std::vector<PlacedLane> lanes_;
  std::vector<PageRun> runs_;
  Id first_run_ = 0;
  std::size_t steps_ = 0;
  std::vector<std::pair<std::string, std::vector<Entry>>> lists_;
  std::vector<std::pair<std::string, std::string>> legend_;
};

}  // namespace misstep
