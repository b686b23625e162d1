#pragma once

#include <string>

#include "misstep/conform/result.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// "pass", "fail" or "inconclusive".
[[nodiscard]] const char* verdict_name(Verdict verdict);

/// A diagnosis by names, and the model whose edges it changes.
struct NamedDiagnosis {
  static constexpr std::size_t kMostSuspects = 1000;

  const Model& model;  ///< the tested one, or the one with variables that it was expanded from
  EdgeChanges suspects;
  EdgeChanges changes;
};

[[nodiscard]] NamedDiagnosis named_diagnosis(const Model& model, const TestResult& result);

/// `replay` is a shell command that shows the failure again, or empty.
[[nodiscard]] std::string test_text(const Model& model, const TestResult& result,
                                    const std::string& replay = "");
[[nodiscard]] std::string test_json(const Model& model, const TestResult& result,
                                    const std::string& replay = "");

}  // namespace misstep
