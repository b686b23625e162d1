#pragma once

#include <optional>

#include "misstep/model/mealy.hpp"

namespace misstep::discovery {

struct Guess {
  Mealy machine;
  /// The share of held-back cases that fitted models which were found in the same way without them. Nothing
  /// if there are too few cases.
  std::optional<double> held_back_fit;
};

}  // namespace misstep::discovery
