#pragma once

#include <cstddef>
#include <string>

#include "misstep/explain/by_label/by_label.hpp"
#include "misstep/explain/deviations.hpp"

namespace misstep {

struct ExplanationView {
  std::size_t show = 10;  ///< the most distinct traces, edits of one, and kinds of deviation
  std::string encoding;   ///< of the log, whose lines are read again to be quoted
};

/// Each edit in its context, then the recurring deviations and the totals.
[[nodiscard]] std::string explanation_text(const Inquiry& inquiry, const ExplainOptions& options,
                                           const ExplainedCases& result, const ExplanationView& view = {});
[[nodiscard]] std::string explanation_json(const Inquiry& inquiry, const ExplainedCases& result);

[[nodiscard]] std::string by_label_text(const Inquiry& inquiry, const ExplainedByLabel& result);
[[nodiscard]] std::string by_label_json(const Inquiry& inquiry, const ExplainedByLabel& result);

/// "`close` missing after `write`"
[[nodiscard]] std::string deviation_text(const Inquiry& inquiry, const Deviation& deviation);

}  // namespace misstep
