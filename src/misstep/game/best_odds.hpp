#pragma once

#include <cstdint>

#include "misstep/game/beliefs.hpp"

namespace misstep {

struct Odds {
  Strategy strategy;       ///< it has no cycle, and no node if it cannot win
  double probability = 0;  ///< that it wins
  double upper_bound = 0;  ///< no strategy does better
  bool optimal = false;    ///< the two agree, to a part in 10^12 for each step
};

/// The strategy that is likeliest to win within `horizon` steps, if the system picks evenly among its moves.
/// `arena` must be explored to that depth.
///
/// A tester who saw the system's state would be served by dynamic programming, in time `horizon` times the
/// size of `arena`. That bound guides a search over distributions of positions, as in Smith and Simmons,
/// "Heuristic search value iteration for POMDPs" (2004). It is exact for an adaptive tester and an observable
/// system, who need no search. Otherwise the search stops after `max_work` steps of single positions, or when
/// the budget is spent, with the best strategy so far.
[[nodiscard]] Odds best_odds(const Arena& arena, Tester tester, Id horizon, std::uint64_t max_work,
                             const Budget& budget);

}  // namespace misstep
