#pragma once

#include <string>
#include <vector>

#include "misstep/compare/diff.hpp"
#include "misstep/report/junit.hpp"

namespace misstep {

/// The verdict with a first witness, the table of differences, and the changed arrows.
[[nodiscard]] std::string diff_text(const ModelDiff& diff);
/// The same without the table and the arrows.
[[nodiscard]] std::string diff_summary(const ModelDiff& diff);
[[nodiscard]] std::string diff_json(const ModelDiff& diff);
/// One for each difference, or one for the verdict if none is listed.
[[nodiscard]] std::vector<Finding> diff_findings(const ModelDiff& diff);

/// What the reader calls each model: its file, without folders or a long start that all share.
[[nodiscard]] std::vector<std::string> model_names(const ModelDiff& diff);
/// "added", "removed", "moved" or "changed".
[[nodiscard]] const char* change_kind_name(const ArrowChange& change);

}  // namespace misstep
