#pragma once

#include <string>

#include "misstep/spec/petri_net.hpp"

namespace misstep {

/// Reads a place/transition net in PNML, as ProM, pm4py, WoPeD and PIPE write it. A transition is silent if
/// it has no name or is marked `$invisible$`. Without a final marking, one token in the only place that no
/// arc leaves is assumed, and noted.
[[nodiscard]] PetriNet read_pnml(const std::string& path);

}  // namespace misstep
