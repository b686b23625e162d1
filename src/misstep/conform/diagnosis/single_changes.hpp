#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// Every single change to `model` that contradicts no run of `seen`, likeliest first. `failure` is one of
/// those runs, and differs from the model in its last output only.
///
/// The wrong transition lies on the failing run, and the first time that the run takes it shows its output.
/// So there are n candidates for each transition of the run, and each is followed from where the runs of
/// the tree first take it. In a partial model, a change that leads to an open input predicts nothing from
/// there on; it stays a suspect, behind those that predict every output.
[[nodiscard]] std::vector<Change> single_changes(const Mealy& model, const Run& failure, const RunTree& seen,
                                                 const Budget& budget = Budget());

/// Whether `model` with `change` gives the outputs of `run`, as far as it defines its inputs.
[[nodiscard]] bool allows(const Mealy& model, const Change& change, const Run& run);

}  // namespace misstep
