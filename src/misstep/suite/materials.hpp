#pragma once

#include <vector>

#include "misstep/suite/cheap_identifiers.hpp"

namespace misstep {

/// What all attempts at one small suite share. Every state of the machine must be reachable, and every two
/// separable. It may be partial.
struct Materials {
  const Mealy& machine;
  const Separators& separators;
  const Detours& detours;
  const Identifiers& harmonised;
  const IdentifierChoices& choices;
  const std::vector<double>& uses;  ///< by state: about how many checks will end there
  Id extra_states = 0;
  double reset_cost = 1;
};

/// By transition, whether the cheapest identifier of some state takes it.
[[nodiscard]] std::vector<bool> taken_by_identifiers(const Materials& materials);

}  // namespace misstep
