#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/report/html/pages.hpp"
#include "misstep/report/junit.hpp"

namespace misstep::cli {

/// `--report` and `--junit`. Nothing is computed for a file that was not asked for.
class ReportFiles {
 public:
  struct Content {
    std::string command;
    std::string subject;  ///< the model, log or system that it is about
    Status status = Status::kClean;
    bool part = false;  ///< only a share of the tests has run
    std::function<std::string()> text;
    std::function<PageBody()> page;                       ///< without one, the page holds the text alone
    std::function<std::vector<Finding>()> cases;          ///< without them, JUnit gets one test case
    std::function<std::vector<Finding>()> further_cases;  ///< beside that one
  };

  void declare(Options& options);
  /// Call it before the work, so that a bad path costs nothing.
  void open();
  /// Call it after printing, since it turns colour off. Returns the content's status.
  Status write(const Content& content);

 private:
  std::string page_path_;
  std::string junit_path_;
  std::optional<OutputFile> page_;
  std::optional<OutputFile> junit_;
  double start_ = now();
};

/// Replaces the reports that an earlier run left where `arguments` ask for new ones, so that nobody takes an
/// old pass for this run's answer. They then say that there is no verdict, and `why`. No other file is
/// touched.
void withdraw_reports(std::span<char* const> arguments, const std::string& why);

}  // namespace misstep::cli
