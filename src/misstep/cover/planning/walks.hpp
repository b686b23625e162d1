#pragma once

#include <optional>
#include <span>
#include <vector>

#include "misstep/cover/modules/module_flows.hpp"
#include "misstep/model/unfolding.hpp"

namespace misstep::cover {

/// A test of a hierarchy: its arcs in order, with a pass through the module inside after each call.
using Walk = std::vector<Site>;

/// The tests of `flows`. Throws `NoVerdict` if they are over `kMaxSteps`.
[[nodiscard]] std::vector<Walk> walks_of(std::span<const ModuleGraph> modules, const ModuleFlows& flows,
                                         const Budget& budget);

/// Drops the walks of over `max_length` inputs, and adds the shortest walk for each colour that is then
/// missing, the furthest first. Returns the arcs of the colours that no walk so short can show.
[[nodiscard]] std::vector<Site> shorten_walks(std::span<const ModuleGraph> modules, std::vector<Walk>& walks,
                                              Amount max_length, const Budget& budget);

/// The cost of a walk, and its inputs.
[[nodiscard]] std::pair<Price, Amount> measure(std::span<const ModuleGraph> modules, const Walk& walk);

/// The edges of the flat model that a walk takes.
[[nodiscard]] Word unfold(std::span<const ModuleGraph> modules, const Walk& walk, Unfolding& unfolding);

}  // namespace misstep::cover
