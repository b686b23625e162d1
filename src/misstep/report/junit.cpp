#include "misstep/report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::string junit_case(const std::string& suite, const Finding& finding) {
  constexpr std::array<std::string_view, 4> kElements{"system-out", "failure", "error", "skipped"};
  const std::string head = fmt::format(R"(<testcase classname="{}" name="{}")", escape_markup(suite),
                                       escape_markup(printable(finding.name)));
  if (finding.text.empty()) return head + "/>\n";
  const std::string message =
      finding.kind == Finding::Kind::kPass
          ? ""
          : fmt::format(R"( message="{}")", escape_markup(finding.text.substr(0, finding.text.find('\n'))));
  return fmt::format("{0}><{1}{2}>{3}</{1}></testcase>\n", head,
                     kElements[static_cast<std::size_t>(finding.kind)], message, escape_markup(finding.text));
}

std::string edit_lines(const Inquiry& inquiry, const Log::Case& of, const Variant& variant) {
  constexpr std::size_t kMostLinesOfACase = 100;
  if (variant.explanations.empty())
    return variant.optimal ? "No edits can make it conform." : "No explanation was found within the limits.";
  const Explanation& best = variant.explanations[0];
  std::string text = fmt::format("distance {}{}\n", variant.optimal ? "" : "at most ", best.cost);
  for (const Edit& edit : std::span(best.edits).first(std::min(best.edits.size(), kMostLinesOfACase))) {
    const Location where = inquiry.log().where(inquiry.log().line_of(of, edit.at));
    text +=
        printable(fmt::format("{}:{}: {} {}", where.file, where.line,
                              kEditNames[static_cast<std::size_t>(edit.op)], inquiry.events()[edit.event])) +
        '\n';
  }
  return best.edits.size() > kMostLinesOfACase
             ? fmt::format("{}and {} more\n", text, grouped(best.edits.size() - kMostLinesOfACase))
             : text;
}

}  // namespace

std::string junit_xml(const std::string& suite, const std::vector<Finding>& findings, double seconds) {
  const auto count = [&](Finding::Kind kind) { return std::ranges::count(findings, kind, &Finding::kind); };
  std::string xml = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">
)",
                                escape_markup(suite), findings.size(), count(Finding::Kind::kFail),
                                count(Finding::Kind::kNoVerdict), count(Finding::Kind::kPart), seconds);
  // CI servers keep only the first of two test cases with one name.
  std::unordered_map<std::string, std::size_t> uses;
  for (Finding finding : findings) {
    const std::string name = finding.name = printable(finding.name);
    while (!uses.try_emplace(finding.name, 1).second)
      finding.name = fmt::format("{} ({})", name, ++uses[name]);
    xml += junit_case(suite, finding);
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

std::vector<Finding> case_findings(const Inquiry& inquiry, const ExplainedCases& result) {
  const Log& log = inquiry.log();
  std::vector<Finding> findings;
  for (Id number = 0; number < log.cases.size(); ++number) {
    const Log::Case& of = log.cases[number];
    const Variant& variant = result.variants[result.variant_of[number]];
    Finding& finding = findings.emplace_back(Finding{of.name.empty() ? log.file_of(of.line).path : of.name});
    if (variant.conformance() == Conformance::kConforms) continue;
    finding.kind =
        variant.conformance() == Conformance::kDeviates ? Finding::Kind::kFail : Finding::Kind::kNoVerdict;
    finding.text = edit_lines(inquiry, of, variant);
  }
  return findings;
}

}  // namespace misstep
