#pragma once

#include <string>
#include <vector>

#include "misstep/explain/cases.hpp"

namespace misstep {

/// One answer, as a CI server or the head of a page shows it.
struct Finding {
  enum class Kind { kPass, kFail, kNoVerdict, kPart };

  std::string name;
  Kind kind = Kind::kPass;
  std::string text;  ///< without colour
};

/// JUnit XML, as Jenkins, GitLab and Surefire read it, with a test case for each finding. No verdict is an
/// error there, and a part of a suite is skipped: neither reads as a pass.
[[nodiscard]] std::string junit_xml(const std::string& suite, const std::vector<Finding>& findings,
                                    double seconds);

/// A finding for each case of a log.
[[nodiscard]] std::vector<Finding> case_findings(const Inquiry& inquiry, const ExplainedCases& result);

}  // namespace misstep
