#pragma once

#include <optional>

#include "misstep/game/beliefs.hpp"

namespace misstep {

struct SureWin {
  Strategy strategy;  ///< it has no cycle
  Id steps = 0;       ///< at worst
};

/// The strategy that wins soonest whatever the system does, if `beliefs` hold one. A backward search in
/// linear time: a belief is won once some choice leads only to beliefs that are.
[[nodiscard]] std::optional<SureWin> sure_win(const Beliefs& beliefs);

}  // namespace misstep
