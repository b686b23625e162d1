#pragma once

#include <cstddef>
#include <span>

#include "misstep/explain/extended/few_errors.hpp"

namespace misstep {

/// The search for a machine with a stack, with many configurations, or with both: a Boolean program.
///
/// No one method is best, so three take turns of doubling length until their bounds meet: `SummarySearch`,
/// for short traces and many errors; `FewErrorsSearch`, for long traces; and, once the variables have shown
/// many values, `SatSearch`. Turns are counted in work, so the same call gives the same answer.
class ExtendedSearch final : public EditSearch {
 public:
  /// Without a time limit, an explanation is left unproved after about this many seconds of work.
  static constexpr std::uint64_t kPatience = 60;

  /// The model must outlive the search. Throws `InputError` at a mistake in its variables.
  ExtendedSearch(const Model& model, Match match, const SearchOptions& options);

  [[nodiscard]] Explained explain(WordView trace, std::size_t top, const Budget& budget) override;

 private:
  void settle(DistanceBounds& bounds, WordView trace, std::span<const Word> avoided, const Budget& budget);

  Stepper stepper_;
  EdgeEvents events_;
  SearchOptions options_;
  ModelPushdown outline_;  // without variables
  std::optional<ModelPushdown> space_;
  std::optional<std::vector<FaultyStretch>> stretches_;  // of the trace at hand
  unsigned failures_ = 0;  // each halves the patience, so that a hopeless log ends
};

}  // namespace misstep
