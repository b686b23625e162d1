#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "misstep/machine/machine.hpp"
#include "misstep/machine/outline.hpp"

namespace misstep {

/// What happened to one arrow between two versions of a drawing.
struct ArrowChange {
  enum class Kind {
    kAdded,
    kRemoved,
    kMoved,    ///< it has another source or target
    kChanged,  ///< it joins the same states, with another label
  };

  Kind kind = Kind::kAdded;
  Id before = kNone;  ///< in the old outline, unless it is added
  Id after = kNone;   ///< in the new one, unless it is removed
  /// The lines of the tests of a stored suite that take it, in either version.
  std::vector<std::size_t> tests;
};

/// Whether most states of each have a namesake in the other.
[[nodiscard]] bool share_state_names(const Outline& a, const Outline& b);
/// Whether most states are called as tools call them: s0, s1 and so on.
[[nodiscard]] bool has_numbered_states(const Outline& outline);

/// Pairs the arrows of two versions by the names of their states and by their labels, the most alike first,
/// and returns those that are not the same. Their order in the file does not count. O(n log n).
[[nodiscard]] std::vector<ArrowChange> arrow_changes(const Outline& before, const Outline& after);

/// A drawing, and what it means.
struct Version {
  const Outline& outline;
  const Machine& machine;
};

/// Fills in `ArrowChange::tests` from a file of runs, of which only the inputs count. Returns how many tests
/// the file holds.
std::size_t find_touched_tests(const std::string& suite, const Version& before, const Version& after,
                               std::vector<ArrowChange>& changes);

}  // namespace misstep
