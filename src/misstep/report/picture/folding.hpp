#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "misstep/machine/outline.hpp"

namespace misstep {

/// Why a picture only counts an arrow.
enum class Fold : std::uint8_t {
  kShown,
  kIdleLoop,  ///< it changes nothing, and gives no output or the one with which many states ignore an input
  kToError,   ///< it enters a state that cannot be left, or one that most states fall into
};

/// A picture with up to this many arrows has room for them all.
inline constexpr std::size_t kFewArrows = 30;

/// By arrow. Most transitions of a learned protocol say "not now" or "goodbye", and hide the few that matter.
[[nodiscard]] std::vector<Fold> folds_of(const Outline& outline);

}  // namespace misstep
