#pragma once

#include "misstep/explain/by_label/deepening.hpp"
#include "misstep/explain/cases.hpp"

namespace misstep {

struct ExplainedByLabel {
  std::vector<LabelledProgram::Point> points;
  /// If there is no plan and that is proved, no edits can help.
  Plans plans;
  std::vector<std::uint64_t> costs;  ///< by plan

  [[nodiscard]] Conformance verdict() const;
};

/// The cheapest edits to the points of a program under which all cases conform. An edit acts at every event
/// with its point's label and name, and is paid once. This is NP-hard: `Deepening` goes first, and
/// `find_least_plan` takes over if the specification is small enough to write out. If `budget` has no
/// deadline, that gets 10 seconds.
[[nodiscard]] ExplainedByLabel explain_by_label(const Inquiry& inquiry, const ExplainOptions& options,
                                                const Budget& budget = Budget());

}  // namespace misstep
