#pragma once

#include <optional>

#include "misstep/model/edge_change.hpp"
#include "misstep/model/recorded_runs.hpp"
#include "misstep/repair/repair.hpp"

namespace misstep {

/// Two runs with the same inputs up to `step`, and different outputs there.
struct ConflictingRuns {
  std::size_t first;
  std::size_t second;
  std::size_t step;
};

struct ModelRepairs : RepairsOf<EdgeChange> {
  std::optional<ConflictingRuns> contradiction;  ///< if so, the verdict is `kImpossible`
  bool plain = true;                             ///< deterministic, without variables or a stack
  Id states = 0;                                 ///< that a repair was allowed
};

/// The fewest arrows to change or add so that `model`, which has no modules, gives all the runs: by
/// `least_repairs` if it is plain, by `least_arrow_repairs` if it is a chart, and otherwise by
/// `least_edge_repairs`. Throws `InputError` for an acceptor.
[[nodiscard]] ModelRepairs repair_model(Model model, const RecordedRuns& runs, const RepairOptions& options,
                                        const Budget& budget);

}  // namespace misstep
