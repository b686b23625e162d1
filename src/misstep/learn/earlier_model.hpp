#pragma once

#include <vector>

#include "misstep/model/model.hpp"
#include "misstep/oracle/oracle.hpp"

namespace misstep {

/// Asks the box for the words that reach and identify each state of `earlier`, and returns the nodes of the
/// access words, parents first. Where the box still has those states, the nodes are then apart, and no
/// counterexample is needed to find them: Kruger, Junges and Rot, "State matching and multiple references in
/// adaptive active automata learning" (2024). Nothing that `earlier` says is believed.
///
/// `inputs` are the box's; the model's other inputs are left out.
[[nodiscard]] std::vector<RunTree::Node> look_for_states(Oracle& oracle, const Model& earlier,
                                                         const Names& inputs);

}  // namespace misstep
