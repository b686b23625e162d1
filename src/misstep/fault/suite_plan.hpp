#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "misstep/fault/claim.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

class DefinedRuns;

struct PlanOptions {
  SuiteOptions suite;
  /// What the suite must show, however large it gets. A `suite.method` other than `kAuto` asks for
  /// `kComplete`.
  std::optional<ClaimKind> claim;
  /// Without a `claim`: the strongest whose suite has at most this many inputs, or else `kEveryArrow`. By
  /// default there is no limit for a model without open events, and else it is `default_max_inputs`.
  std::optional<std::uint64_t> max_inputs;
};

/// Tests, and what it shows when they all pass.
struct SuitePlan {
  std::unique_ptr<Suite> suite;
  Claim claim;
  SuiteOptions options;  ///< as they were used
};

/// The tests that `test` runs and `suite` writes, for a deterministic machine. They use only inputs that it
/// defines, and depend only on it and the options. Throws `OutOfBudget`.
[[nodiscard]] SuitePlan plan_suite(const Machine& machine, const PlanOptions& options = {},
                                   const Budget& budget = Budget());

/// Tests for a changed model on the words that the first one defines, which show as much as those of
/// `like` where that takes at most `max_inputs`. Otherwise they show the most that fits into that, or into
/// the usual 20,000.
[[nodiscard]] SuitePlan plan_suite_like(const DefinedRuns& changed, const SuitePlan& like, double max_inputs,
                                        const Budget& budget);

/// 20,000, or 100 for each arrow if that is more; times the number of events for each further extra state.
[[nodiscard]] std::uint64_t default_max_inputs(const Machine& machine, Id extra_states);

}  // namespace misstep
