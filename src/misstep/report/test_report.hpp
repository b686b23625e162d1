#pragma once

#include <string>
#include <vector>

#include "misstep/conform/result.hpp"
#include "misstep/model/model.hpp"
#include "misstep/report/junit.hpp"

namespace misstep {

/// "pass", "fail" or "inconclusive".
[[nodiscard]] const char* verdict_name(Verdict verdict);

/// Sentences: what it shows if all the tests of `result` pass.
[[nodiscard]] std::string pass_text(const TestResult& result);
/// Sentences: what the pass proves, why there is no verdict, or what to know about the failure.
[[nodiscard]] std::string claim_text(const TestResult& result);
/// Why no cause is proved, as a phrase; or empty.
[[nodiscard]] std::string stop_text(const Diagnosis& diagnosis);

/// `model` is the one that was tested. `replay` is a shell command that shows the failure again, or empty.
[[nodiscard]] std::string test_text(const Model& model, const TestResult& result,
                                    const std::string& replay = "");
[[nodiscard]] std::string test_json(const Model& model, const TestResult& result,
                                    const std::string& replay = "");
/// The start of `test_text` for a failure: the verdict and the run that shows it.
[[nodiscard]] std::string failure_text(const TestResult& result);
/// What is left to say of `test_text`, once `failure_text` has been printed for the inputs `shown`.
[[nodiscard]] std::string text_after_failure(const Model& model, const TestResult& result, WordView shown,
                                             const std::string& replay);
/// A failed test case for each difference.
[[nodiscard]] std::vector<Finding> test_findings(const TestResult& result);

}  // namespace misstep
