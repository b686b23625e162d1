#pragma once

#include <string>

#include "misstep/conform/result.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// "pass", "fail" or "inconclusive".
[[nodiscard]] const char* verdict_name(Verdict verdict);

/// A change in words, and where the model draws its transition.
struct ChangeText {
  Location where;
  std::string text;  ///< "paid --coin--> should go to paid_twice, but goes to paid"
};

/// `outputs` are those of the `TestResult`.
[[nodiscard]] ChangeText describe(const Model& model, const Names& outputs, const Change& change);
/// The name of a state of the model, or of one that a diagnosis adds.
[[nodiscard]] std::string state_name(const Model& model, State state);

/// `replay` is a shell command that shows the failure again, or empty.
[[nodiscard]] std::string test_text(const Model& model, const TestResult& result,
                                    const std::string& replay = "");
[[nodiscard]] std::string test_json(const Model& model, const TestResult& result,
                                    const std::string& replay = "");

}  // namespace misstep
