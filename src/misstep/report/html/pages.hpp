#pragma once

#include <string>
#include <string_view>

// Reports as one HTML file that needs no network. A page is a frame, and data that its script turns into
// elements. Users' names travel only as JSON, as escaped text or through Graphviz, and the page's security
// policy lets it load nothing.

namespace misstep {

struct Model;
struct TestResult;
struct RecordedRuns;
struct ModelRepairs;
struct Learning;
struct ExplainedCases;
struct Finding;
class Inquiry;

/// What stands below a page's heading.
struct PageBody {
  std::string markup;
  std::string data = "null";  ///< JSON
  std::string_view script;
};

/// A whole page, which opens with `finding`.
[[nodiscard]] std::string html_page(const std::string& title, const Finding& finding, const PageBody& body);

/// The model, with the failing run to step through and the wrong transitions marked.
[[nodiscard]] PageBody test_page(const Model& model, const TestResult& result);
/// The model, with the changes marked and the runs that it gets wrong to step through.
[[nodiscard]] PageBody repair_page(const Model& model, const RecordedRuns& runs, const ModelRepairs& result);
/// The learned model, to walk through by choosing inputs.
[[nodiscard]] PageBody learning_page(const Learning& learning);
/// The deviations ranked, and the cases with their edits in place.
[[nodiscard]] PageBody log_page(const Inquiry& inquiry, const ExplainedCases& result);

}  // namespace misstep
