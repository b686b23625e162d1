#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/fault/suite_plan.hpp"
#include "misstep/model/edge_change.hpp"
#include "misstep/oracle/oracle.hpp"

namespace misstep {

/// What is wrong with a system, as changes to `Machine::drawn`. All of them agree with every run in the
/// oracle's tree.
struct ArrowDiagnosis {
  /// The fewest changes that were found to account for everything; none if the drawing cannot.
  EdgeChanges changes;
  /// If there are several, by change: a run of the system that the others alone do not give.
  std::vector<Run> witnesses;
  /// If that is one: it, and the others that no test told from it and that are as small.
  EdgeChanges suspects;
  /// No fewer changes to arrows account for what was seen, whatever the system does on open events.
  Id lower_bound = 1;
  /// What the tests of the changed drawing show, if the system has passed them.
  std::optional<Claim> passed;
  /// That is as much as the run itself set out to show; or with open events, at least `kOneArrow`.
  bool proved = false;
  std::string stopped;  ///< why the budget ended the search, if it did

  Run failure;  ///< the one that was given, or a shorter one that the system has made; it is not confirmed
  bool shortest = false;  ///< no shorter run fails, if the diagnosis holds
};

/// Looks for one wrong arrow, and then for up to `max_changes`, of which it tries all up to three unless
/// that takes long. Those that fit the runs so far are told apart by tests, and the survivor must pass a
/// suite like `plan`. It sends only words that `machine` defines.
///
/// A wrong state is first taken to ignore or refuse the events that it does not draw. If nothing fits so, it
/// may do anything on them; then nothing is proved.
///
/// `failure` is in the oracle's tree, and differs from the machine in its last output only. When `budget`
/// runs out, the result is what was known by then. Throws `Contradiction`.
[[nodiscard]] ArrowDiagnosis diagnose_arrows(const Machine& machine, const SuitePlan& plan, Oracle& oracle,
                                             const Run& failure, Id max_changes, const Budget& budget);

}  // namespace misstep
