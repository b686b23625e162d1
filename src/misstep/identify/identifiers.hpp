#pragma once

#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// By state, words that tell it from the other states.
using Identifiers = std::vector<std::vector<Word>>;

/// Identifiers in which any two states that can be separated have a separating prefix in common. Each word is
/// defined in its state. For a complete machine they come from the splitting tree, else from `PairTable`.
[[nodiscard]] Identifiers harmonised_identifiers(const Mealy& machine, const Budget& budget = Budget());

/// Words of which, for any two states that can be separated, one has a prefix that separates them.
[[nodiscard]] std::vector<Word> characterisation_set(const Mealy& machine, const Budget& budget = Budget());

/// For each state of a complete machine, a few words of the characterisation set `words` that separate it
/// from all the others. Chosen greedily.
[[nodiscard]] Identifiers identifiers_within(const Mealy& machine, const std::vector<Word>& words,
                                             const Budget& budget = Budget());

}  // namespace misstep
