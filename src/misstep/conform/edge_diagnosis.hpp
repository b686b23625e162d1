#pragma once

#include <functional>
#include <optional>

#include "misstep/conform/diagnosis/diagnose.hpp"

namespace misstep {

/// Puts a machine to the test, and returns a run of the system that it does not give.
using Refuter = std::function<std::optional<Run>(const Mealy&)>;

/// The fewest changes to the edges of `options.drawn` after which its expansion gives all the evidence and is
/// not refuted. Alternates `least_edge_repairs` and `refute`, starting from the run `failure`.
///
/// Gives nothing if it takes more than `options.max_changes`, if the budget runs out, or if a proposal has
/// choices or far more configurations than the model.
[[nodiscard]] std::optional<EdgeChanges> diagnose_edges(const Mealy& table, const Oracle& oracle,
                                                        const DiagnosisOptions& options, const Run& failure,
                                                        const Refuter& refute, const Budget& budget);

}  // namespace misstep
