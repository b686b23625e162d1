#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/reduce/candidate_runner.hpp"

namespace misstep {

enum class ReduceFormat { kAuto, kDimacs, kSmv, kJsonLines, kEvents, kText };

/// The names of the formats, in their order.
[[nodiscard]] const std::vector<std::string>& reduce_format_names();

struct ReduceOptions {
  ReduceFormat format = ReduceFormat::kAuto;
  /// The baseline: ddmin alone, over clauses, SMV variables or lines.
  bool ddmin = false;
  std::size_t jobs = 1;
  /// Gets each new best content, as soon as it has passed the test.
  std::function<void(const std::string&)> keep = [](const std::string&) {};
};

struct Reduction {
  struct Size {
    std::string unit;  ///< "byte", "clause"
    std::size_t before = 0;
    std::size_t after = 0;
  };

  std::string content;
  /// What it was last reduced as.
  ReduceFormat format = ReduceFormat::kText;
  /// Bytes, lines, and then the format's own units.
  std::vector<Size> sizes;
  /// Whether the passes reached their fixpoint before the budget ran out.
  bool finished = false;
  /// If the result is proved 1-minimal, of what it cannot lose a single one: "clause or literal". Else empty.
  std::string minimal_in;
  /// The rules, if any, that ruled out some of those smaller files without a test: "QDIMACS".
  std::string grammar;
};

/// A small content that `test` still finds interesting, as it must `content`. The format is told by the
/// extension of `name`, or else by the content. What does not parse as that, or is no longer interesting when
/// printed anew, is reduced as text, with a `note`.
///
/// For a deterministic test the result does not depend on `options.jobs`. Memory is linear in the content for
/// each job. When the budget runs out the result is the best so far.
[[nodiscard]] Reduction reduce(std::string content, const std::string& name, const CandidateTest& test,
                               const ReduceOptions& options = {}, const Budget& budget = Budget());

}  // namespace misstep
