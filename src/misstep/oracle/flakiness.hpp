#pragma once

#include "misstep/oracle/oracle.hpp"

namespace misstep {

/// A guess at why a system gave two answers to the same inputs.
struct FlakyCause {
  enum class Kind {
    kUnknown,        ///< the system could not be asked any more
    kNoise,          ///< nothing that was tried decides the answer
    kTimer,          ///< waiting `seconds` before the last inputs changes it
    kLeakingReset,   ///< it changes if the run before the reset was `earlier`
    kLastingChange,  ///< the first answer never comes back
  };

  Kind kind = Kind::kUnknown;
  Word earlier;
  double seconds = 0;
};

/// Makes the run of `runs` again: at once, after other runs, and with pauses. That takes a few dozen runs,
/// and up to six pauses of a second, or of three runs if that is longer.
[[nodiscard]] FlakyCause guess_cause(Oracle& oracle, const Disagreement& runs);

}  // namespace misstep
