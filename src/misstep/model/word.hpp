#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep {

using State = Id;
using Input = Id;
using Output = Id;
using Cost = std::uint32_t;

/// A sequence of inputs, or of outputs.
using Word = std::vector<Id>;
using WordView = std::span<const Id>;

/// Inputs given after a reset, and the output that answered each.
struct Run {
  Word inputs;
  Word outputs;

  bool operator==(const Run&) const = default;
};

}  // namespace misstep
