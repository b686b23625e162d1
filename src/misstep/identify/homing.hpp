#pragma once

#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/identify/uncertainty.hpp"

namespace misstep {

/// With neither a sequence nor confused states, the greedy way failed and proves nothing.
struct GreedySequence {
  std::optional<Word> sequence;
  std::vector<State> confused;  ///< two states that no word brings to the aim, so no sequence exists
};

/// Pursues `aim` by the input that leaves the fewest pairs of states in doubt, and where none helps, by a
/// shortest word that settles some pair. It always decides `kHome` and `kSynchronise` on a complete machine.
///
/// Moore, "Gedanken-experiments on sequential machines" (1956), and Eppstein, "Reset sequences for monotonic
/// automata" (1990). Polynomial time. Throws `OutOfBudget`.
[[nodiscard]] GreedySequence greedy_sequence(const Mealy& machine, Aim aim, const Budget& budget = Budget());

/// A word whose outputs tell the state in which it ends, whatever the state at the start. It is short, and
/// not always shortest. `machine` must be complete; if it is also minimal, there is always such a word.
[[nodiscard]] std::optional<Word> homing_sequence(const Mealy& machine, const Budget& budget = Budget());

}  // namespace misstep
