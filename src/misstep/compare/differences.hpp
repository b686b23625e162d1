#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// One way in which a run can first depart: an input, and the outputs that it then gets, after steps on which
/// all machines agreed.
struct Difference {
  std::string input;
  /// One for each machine, in order; nothing for one that has no transition there.
  std::vector<std::optional<std::string>> outputs;
  /// A shortest word that shows it. Its last input is `input`.
  std::vector<std::string> witness;
  /// What all machines answer to the inputs of the witness before its last.
  std::vector<std::string> agreed;

  bool operator==(const Difference&) const = default;
};

struct Differences {
  std::vector<Difference> found;  ///< shortest witness first
  /// Set if a limit ended the search: only differences with a witness of up to this length are sure to be
  /// listed.
  std::optional<std::size_t> searched_length;
};

/// A transition that exists, but lies past the bound of a counter. No machine is compared on such a step.
inline constexpr Mealy::Move kUnknownMove{.output = kNone - 1};

/// Every difference between `tables`, which number their inputs and outputs as `inputs` and `outputs` do.
/// The first says what is allowed: where it leaves an input open, only the others can differ there.
///
/// Searches tuples of states breadth first, along the steps on which all agree. That is linear in the tuples
/// that are reached, which for related machines are about as many as one has states. Never throws
/// `OutOfBudget`.
[[nodiscard]] Differences list_differences(std::span<const Mealy> tables, const Names& inputs,
                                           const Names& outputs, const Budget& budget = Budget());

}  // namespace misstep
