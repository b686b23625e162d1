#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/separators.hpp"

namespace misstep {

/// Harmonised identifiers that are cheap to use: few words for each state, and short ones for the states
/// with a high `weight`. One more word is priced at `word_cost` inputs. All states must be separable.
///
/// Grows a decision tree, each time by the word that tells most for its cost. Unlike an adaptive
/// distinguishing sequence it may merge states, at a price: those get a further tree. Compare Soucha and
/// Bogdanov, "State identification sequences from the splitting tree" (2020). A heuristic: with k inputs,
/// O(k) steps for each input of the result, and a bounded search at each node. Gives nothing once it has
/// moved `most_work` states by an input. Throws `OutOfBudget`.
[[nodiscard]] std::optional<Identifiers> greedy_identifiers(const Mealy& machine,
                                                            const Separators& separators,
                                                            std::span<const double> weight, double word_cost,
                                                            std::uint64_t most_work,
                                                            const Budget& budget = Budget());

}  // namespace misstep
