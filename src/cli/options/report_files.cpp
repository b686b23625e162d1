#include "cli/options/report_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "misstep/base/text.hpp"
#include "misstep/report/colour.hpp"

namespace misstep::cli {
namespace {

Finding::Kind kind_of(const ReportFiles::Content& content) {
  if (content.status == Status::kFound) return Finding::Kind::kFail;
  if (content.status != Status::kClean) return Finding::Kind::kNoVerdict;
  return content.part ? Finding::Kind::kPart : Finding::Kind::kPass;
}

std::string start_of(const std::string& path) {
  std::array<char, 600> bytes{};
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored) || is_stream(path)) return "";
  const auto size = static_cast<std::size_t>(std::ifstream(path).read(bytes.data(), bytes.size()).gcount());
  return lower({bytes.data(), size});
}

// Someone who takes the option for a flag names a file of their own: `merge --junit shard-*.json`.
void expect_no_other_file(std::string_view option, const std::string& path, std::string_view extension,
                          std::string_view mark) {
  const std::string start = start_of(path);
  if (lower(path).ends_with(extension) || start.empty() || start.find(mark) != std::string::npos) return;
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
  front().offer_text(content.text);
  if (!page_ && !junit_) return content.status;
  use_colour(false);
  const Finding finding{content.subject, kind_of(content), content.text()};
  const std::string title = "misstep " + content.command;
  if (junit_) {
    std::vector<Finding> cases = content.cases ? content.cases() : std::vector{finding};
    if (content.further_cases) std::ranges::move(content.further_cases(), std::back_inserter(cases));
    junit_->write(junit_xml(title, cases, now() - start_));
    junit_->commit();
  }
  if (page_) {
    page_->write(html_page(title, finding, content.page ? content.page() : PageBody()));
    page_->commit();
  }
  return content.status;
}

void withdraw_reports(std::span<char* const> arguments, const std::string& why) {
  // The words are read here, since the parser may have refused them.
  const std::vector<std::string> words(arguments.begin(),
                                       std::ranges::find(arguments, std::string_view("--")));
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string_view option = split(words[at], '=')[0];
    if (option != "--junit" && option != "--report") continue;
    const bool joined = option.size() < words[at].size();
    const std::string path = joined                  ? words[at].substr(option.size() + 1)
                             : at + 1 < words.size() ? words[at + 1]
                                                     : "";
    const std::string title = "misstep " + words[0];
    const Finding finding{title, Finding::Kind::kNoVerdict, why};
    const std::string start = start_of(path);
    try {
      if (start.find("<testsuite name=\"misstep ") != std::string::npos)
        write_file(path, junit_xml(title, {finding}, 0));
      if (start.starts_with("<!doctype html") && start.find("misstep") != std::string::npos)
        write_file(path, html_page(title, finding, PageBody()));
    } catch (const UsageError& error) {
      note(error.what());
    }
  }
}

}  // namespace misstep::cli
