#pragma once

#include <cstddef>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// By state, words that tell it from the other states.
using Identifiers = std::vector<std::vector<Word>>;

/// How many inputs of `word` it takes to separate `p` and `q`, or 0 if it does not.
[[nodiscard]] std::size_t separating_length(const Mealy& machine, State p, State q, WordView word);
/// Removes the `rivals` that `word` separates from `state`, and returns how many of its inputs that took.
std::size_t drop_separated(const Mealy& machine, State state, WordView word, std::vector<State>& rivals);
/// All states but `state`.
[[nodiscard]] std::vector<State> other_states(const Mealy& machine, State state);

/// Identifiers in which any two states that can be separated have a separating prefix in common. Each word is
/// defined in its state. For a complete machine they come from the splitting tree, else from `PairTable`.
[[nodiscard]] Identifiers harmonised_identifiers(const Mealy& machine, const Budget& budget = Budget());

/// The same, from an adaptive distinguishing sequence as far as one goes: Smeenk, Moerman, Vaandrager and
/// Jansen, "Applying automata learning to embedded control software" (2015).
[[nodiscard]] Identifiers hybrid_identifiers(const Mealy& machine, const Budget& budget = Budget());

/// `identifiers`, harmonised by adding a shortest word for each pair of states that they do not yet serve.
[[nodiscard]] Identifiers completed_in_pairs(const Mealy& machine, Identifiers identifiers,
                                             const Budget& budget = Budget());

/// Words of which, for any two states that can be separated, one has a prefix that separates them.
[[nodiscard]] std::vector<Word> characterisation_set(const Mealy& machine, const Budget& budget = Budget());

/// For each state of a complete machine, a few words of the characterisation set `words` that separate it
/// from all the others. Chosen greedily.
[[nodiscard]] Identifiers identifiers_within(const Mealy& machine, const std::vector<Word>& words,
                                             const Budget& budget = Budget());

}  // namespace misstep
