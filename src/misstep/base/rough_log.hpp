#pragma once

#include <cmath>

namespace misstep {

/// The binary logarithm of a positive number to within 0.01. Unlike `std::log2` it gives the same bits with
/// every C library, so choices that rest on it are the same everywhere.
[[nodiscard]] inline double rough_log2(double number) {
  int exponent = 0;
  const double fraction = 2 * std::frexp(number, &exponent) - 1;
  return exponent - 1 + fraction + 0.3466 * fraction * (1 - fraction);
}

}  // namespace misstep
