#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "misstep/suite/cheap_identifiers.hpp"

namespace misstep {

/// Bounds on the search for a small suite, which is complete whatever they are. Work is in steps, and a
/// second holds about 100 million.
struct Effort {
  std::uint64_t attempt_work = 2'000'000'000;  ///< an attempt gives up beyond this
  double search_work = 5e6;                    ///< for all attempts after the first
  double beam_work = 6e6;                      ///< for one input of all identifiers
  std::uint64_t greedy_work = 30'000'000;      ///< the search for harmonised identifiers gives up beyond this
  double all_beams_work = 1.5e8;               ///< later states keep their harmonised identifiers
  double separating_work = 3e7;   ///< no attempt is made if telling every two states apart takes more
  double leisurely_work = 1.5e8;  ///< weaving compares fewer checks if it is set to need more
  Id most_rivals = 5000;          ///< with more states, chaining does not ask which of them a place still has
  std::size_t bytes_of_sets = std::size_t{32} << 20;  ///< weaving forgets its `RivalSets` beyond this
};

/// What all attempts at one small suite share. Every state of the machine must be reachable, and every two
/// separable. It may be partial.
struct SearchContext {
  const Mealy& machine;
  const Separators& separators;
  const Detours& detours;
  const Identifiers& harmonised;
  const IdentifierChoices& choices;
  const std::vector<double>& uses;  ///< by state: about how many checks will end there
  Id extra_states = 0;
  double reset_cost = 1;
  Effort effort;
  std::span<const Word> passed;  ///< they count in the proof, but cannot be made longer
};

/// By transition, whether the cheapest identifier of some state takes it.
[[nodiscard]] std::vector<bool> taken_by_identifiers(const SearchContext& context);

}  // namespace misstep
