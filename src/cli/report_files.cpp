#include "cli/report_files.hpp"

#include "misstep/report/colour.hpp"

namespace misstep::cli {
namespace {

Finding::Kind kind_of(const ReportFiles::Content& content) {
  if (content.status == Status::kFound) return Finding::Kind::kFail;
  if (content.status != Status::kClean) return Finding::Kind::kNoVerdict;
  return content.part ? Finding::Kind::kPart : Finding::Kind::kPass;
}

}  // namespace

void ReportFiles::declare(Options& options) {
  options.add("--report FILE", page_path_, "Also write the answer as one HTML page");
  options.add("--junit FILE", junit_path_, "Also write it as JUnit XML, for a CI server");
}

void ReportFiles::open() {
  if (page_path_ == "-" || junit_path_ == "-")
    throw UsageError("--report and --junit need the name of a file: the answer goes to standard output");
  if (!page_path_.empty() && page_path_ == junit_path_)
    throw UsageError("--report and --junit name the same file");
  if (!page_path_.empty()) page_.emplace(page_path_);
  if (!junit_path_.empty()) junit_.emplace(junit_path_);
}

Status ReportFiles::write(const Content& content) {
  if (!page_ && !junit_) return content.status;
  use_colour(false);
  // Ctrl-C has spent every budget, but a picture of what was found until then is still wanted.
  set_interrupted(false);
  const Finding finding{content.subject, kind_of(content), content.text()};
  const std::string title = "misstep " + content.command;
  if (junit_) {
    junit_->write(junit_xml(title, content.cases ? content.cases() : std::vector{finding}, now() - start_));
    junit_->commit();
  }
  if (page_) {
    page_->write(html_page(title, finding, content.page ? content.page() : PageBody()));
    page_->commit();
  }
  return content.status;
}

}  // namespace misstep::cli
