#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/explain/cases.hpp"
#include "misstep/model/log.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

struct DiscoverOptions {
  /// Leave nothing out as noise. Then every case fits, unless recorded runs contradict each other.
  bool keep_noise = false;
  /// Find an acceptor even for recorded runs, with their steps as its events.
  bool acceptor = false;
  unsigned jobs = 1;  ///< for explaining the cases that do not fit
};

struct Discovery {
  /// The model and the log.
  Inquiry inquiry;
  /// How each case fits the model, or its cheapest edits.
  ExplainedCases cases;
  /// By edge, how often it is taken: in an acceptor by the cases that fit, in a Mealy machine by all the
  /// steps that get its output.
  std::vector<std::uint64_t> counts;
  /// The share of held-back cases that fitted models which were found in the same way without them. Nothing
  /// if there are too few cases.
  std::optional<double> held_back_fit;

  [[nodiscard]] const Model& model() const { return *inquiry.specification().model(); }
};

/// Guesses a small deterministic model for `log`: a Mealy machine if its events are the steps of recorded
/// runs, and otherwise an acceptor. Nothing about the model is proved but how the log fits it. The result
/// depends neither on the order of the cases nor on chance. docs/theory/discover.md has the method.
///
/// Throws `InputError` if the log has no event, or too many different ones; and `OutOfBudget`.
[[nodiscard]] Discovery discover(Log log, const DiscoverOptions& options = {},
                                 const Budget& budget = Budget());

}  // namespace misstep
