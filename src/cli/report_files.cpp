#include "cli/report_files.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "misstep/base/text.hpp"
#include "misstep/report/colour.hpp"

namespace misstep::cli {
namespace {

Finding::Kind kind_of(const ReportFiles::Content& content) {
  if (content.status == Status::kFound) return Finding::Kind::kFail;
  if (content.status != Status::kClean) return Finding::Kind::kNoVerdict;
  return content.part ? Finding::Kind::kPart : Finding::Kind::kPass;
}

// Someone who takes the option for a flag names a file of their own: `merge --junit shard-*.json`.
void expect_no_other_file(std::string_view option, const std::string& path, std::string_view extension,
                          std::string_view mark) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || lower(path).ends_with(extension)) return;
  std::array<char, 200> bytes{};
  const auto size = static_cast<std::size_t>(std::ifstream(path).read(bytes.data(), bytes.size()).gcount());
  const std::string start = lower({bytes.data(), size});
  if (start.empty() || start.find(mark) != std::string::npos) return;
  throw UsageError(fmt::format("{0} would overwrite {1}, which is no earlier report; write {0} FILE{2}",
                               option, printable(path), extension));
}

}  // namespace

void ReportFiles::declare(Options& options) {
  options.add("--report FILE", page_path_, "Also write the answer as one HTML page");
  options.add("--junit FILE", junit_path_, "Also write it as JUnit XML, for a CI server");
}

void ReportFiles::open() {
  if (page_path_ == "-" || junit_path_ == "-")
    throw UsageError("--report and --junit need the name of a file: the answer goes to standard output");
  expect_no_other_file("--report", page_path_, ".html", "<!doctype html");
  expect_no_other_file("--junit", junit_path_, ".xml", "<testsuite");
  if (!page_path_.empty()) page_.emplace(page_path_);
  if (!junit_path_.empty()) junit_.emplace(junit_path_);
}

Status ReportFiles::write(const Content& content) {
  if (!page_ && !junit_) return content.status;
  use_colour(false);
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
