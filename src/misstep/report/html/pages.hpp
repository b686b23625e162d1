#pragma once

#include <string>

// Reports as one HTML file that needs no network. A page is a frame, and data that its script turns into
// elements. Users' names travel only as JSON, as escaped text or through Graphviz, and the page's security
// policy lets it load nothing.

namespace misstep {

struct CheckResult;
struct Cover;
struct ExplainedCases;
struct Finding;
class Inquiry;
struct Learning;
struct Model;
struct ModelDiff;
struct ModelRepairs;
struct RecordedRuns;
struct Specification;
struct TestResult;

/// What stands below a page's heading.
struct PageBody {
  std::string markup;
  std::string data = "null";  ///< JSON
  std::string script;
};

/// A whole page, which opens with `finding`.
[[nodiscard]] std::string html_page(const std::string& title, const Finding& finding, const PageBody& body);

/// The model, with the failing run and every difference to step through, and the wrong arrows marked.
[[nodiscard]] PageBody test_page(const Model& model, const TestResult& result);
/// The models, with every difference to step through, and the changed arrows of two versions in one picture.
[[nodiscard]] PageBody diff_page(const ModelDiff& diff);
/// The model, with the changes marked and the runs that it gets wrong to step through.
[[nodiscard]] PageBody repair_page(const Model& model, const RecordedRuns& runs, const ModelRepairs& result);
/// The learned model, to walk through by choosing inputs.
[[nodiscard]] PageBody learning_page(const Learning& learning);
/// The property, and the run that breaks it. The learned model is shown only if the property holds of it.
/// `title` stands for a property that is no formula.
[[nodiscard]] PageBody check_page(const Specification& property, const std::string& title,
                                  const CheckResult& result);
/// The model with what the tests take and miss, and each test to step through.
[[nodiscard]] PageBody cover_page(const Model& model, const Cover& cover);
/// The deviations ranked, and the cases with their edits in place.
[[nodiscard]] PageBody log_page(const Inquiry& inquiry, const ExplainedCases& result);

}  // namespace misstep
