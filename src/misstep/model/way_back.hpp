#pragma once

#include <span>

#include "misstep/model/model.hpp"

namespace misstep {

/// What testing without a reset needs. Throws `InputError`, naming them, if `model` reaches states from which
/// no walk leads to one of `homes`: the initial state, and any that are as good.
void require_way_back(const Model& model, std::span<const State> homes);

}  // namespace misstep
