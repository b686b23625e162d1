#pragma once

#include <optional>
#include <utility>

#include "misstep/cover/planning/flow.hpp"

namespace misstep::cover {

/// How many tests there are, and what their steps cost together.
struct Size {
  Amount tests = 0;
  Price cost = 0;

  bool operator==(const Size&) const = default;
};

/// The fewest tests and then the least cost; or, given the cost of a reset, the least cost with resets.
struct Objective {
  std::optional<double> reset_cost;

  [[nodiscard]] long double total(Size size) const {
    return static_cast<long double>(reset_cost.value_or(0)) * size.tests + size.cost;
  }
  [[nodiscard]] bool better(Size a, Size b) const {
    if (reset_cost) return total({a.tests - b.tests, a.cost - b.cost}) < 0;
    return std::pair(a.tests, a.cost) < std::pair(b.tests, b.cost);
  }
  /// The stronger of two lower bounds.
  [[nodiscard]] Size stronger(Size a, Size b) const { return better(a, b) ? b : a; }
};

}  // namespace misstep::cover
