#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/base/names.hpp"

namespace misstep::cover {

using Price = std::int64_t;
using Amount = std::int64_t;

/// An arc that carries any amount, at a cost per unit that is not negative.
struct FlowArc {
  Id from = kNone;
  Id to = kNone;
  Price cost = 0;
};

/// By arc, a cheapest flow that takes `excess[node]` units out of each node. The network must be strongly
/// connected, the excesses must add up to 0, and the costs to less than 2^61. Throws `OutOfBudget`.
///
/// The primal-dual method: Dijkstra's algorithm makes a shortest way to a deficit tight from every excess,
/// and push-relabel moves all that the tight arcs can carry. We depart from it in reversing the network
/// after each phase, so that excesses and deficits take turns to choose their nearest partner. Each phase
/// moves at least one unit; in practice the phases number some tens.
[[nodiscard]] std::vector<Amount> min_cost_flow(std::span<const FlowArc> arcs, std::vector<Amount> excess,
                                                const Budget& budget);

}  // namespace misstep::cover
