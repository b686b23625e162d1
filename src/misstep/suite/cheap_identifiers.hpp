#pragma once

#include <cstddef>
#include <vector>

#include "misstep/identify/identifiers.hpp"
#include "misstep/identify/separators.hpp"
#include "misstep/suite/state_cover.hpp"

namespace misstep {

/// By state, some identifiers to choose from, the cheapest first. Each tells its state from all the others.
using IdentifierChoices = std::vector<std::vector<std::vector<Word>>>;

struct Beam {
  std::size_t width = 1;
  double most_work = 0;  ///< in steps; the states that are left by then get only their harmonised identifier
};

/// For each state on its own, identifiers that cost least to apply: a word costs its inputs, `lead_in` more,
/// and the detour back to the state. They need not be harmonised, but that of `harmonised` is always among
/// them. All states must be separable.
///
/// A beam search: O(width k n^2) steps for each input of the longest word.
[[nodiscard]] IdentifierChoices cheap_identifiers(const Mealy& machine, const Separators& separators,
                                                  const Identifiers& harmonised, const Detours& detours,
                                                  double lead_in, Beam beam, const Budget& budget);

}  // namespace misstep
