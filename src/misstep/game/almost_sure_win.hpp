#pragma once

#include <optional>

#include "misstep/game/beliefs.hpp"

namespace misstep {

/// A strategy that wins with probability 1 against a random system, if `beliefs` hold one. Which
/// probabilities the system's choices have does not matter, as long as none dwindles to 0.
///
/// Prunes beliefs that hold a position which cannot win by choices that stay among the beliefs left: Alur,
/// Courcoubetis and Yannakakis, "Distinguishing tests for nondeterministic and probabilistic machines"
/// (1995). We use it for the preset game too. The strategy plays in rounds, in each of which every position
/// of the belief gets a chance to win. Pruning takes quadratic time in the size of `beliefs` at worst.
/// Throws `OutOfBudget`.
[[nodiscard]] std::optional<Strategy> almost_sure_win(const Beliefs& beliefs, const Budget& budget);

}  // namespace misstep
