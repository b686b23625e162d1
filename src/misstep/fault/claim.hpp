#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "misstep/base/names.hpp"

namespace misstep {

/// What passing a suite shows, from the weakest to the strongest. docs/theory/arrow-faults.md defines them.
enum class ClaimKind : std::uint8_t {
  kEveryArrow,  ///< each arrow that can be taken was, and gave its output
  kOneArrow,    ///< the system is not the model with one arrow changed
  kExtraState,  ///< nor with one changed only right after another, which then enters an extra state
  kComplete,    ///< the system answers every defined word as the model does, if it has few enough states
};

/// As options and reports spell them, in the same order.
inline constexpr std::array<std::string_view, 4> kClaimNames = {"every-arrow", "one-arrow", "extra-state",
                                                                "complete"};

/// The systems that differ from a model in one arrow, by what a suite does to them. All the wrong outputs of
/// an arrow count as one.
struct MutantCounts {
  std::uint64_t killed = 0;
  /// Of those, the ones that only an event shows which their wrong state does not draw. They fail if they
  /// ignore or refuse such events.
  std::uint64_t on_undrawn_events = 0;
  std::uint64_t hidden = 0;     ///< no defined word shows them
  std::uint64_t undecided = 0;  ///< the search for such a word was too large
};

struct Claim {
  ClaimKind kind = ClaimKind::kComplete;
  Id state_bound = 0;    ///< for `kComplete`: the most states of a system for which it holds
  bool probed = false;   ///< that needs the system to name its state truly, also after a reset
  Id arrows = 0;         ///< below `kComplete`: how many were taken
  MutantCounts mutants;  ///< all 0 for `kEveryArrow`, and for `kComplete` where they were not listed
  /// The pairs of an innermost state and an event that the model leaves open, so that no test tries them.
  std::uint64_t untried_pairs = 0;
  /// If it is the strongest that fits into a budget of inputs and not `kComplete`: that budget.
  std::uint64_t max_inputs = 0;
};

}  // namespace misstep
