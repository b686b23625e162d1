#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/base/names.hpp"

namespace misstep::cover {

/// Minimise a cost over columns that are not negative, subject to equations.
struct LinearProgramme {
  struct Term {
    Id column = kNone;
    double factor = 0;
  };
  struct Equation {
    std::vector<Term> terms;  ///< by rising column
    double side = 0;
  };

  std::vector<Equation> equations;
  std::vector<std::array<double, 2>> costs;  ///< by column, not negative; the second only breaks ties
};

/// The best values of the columns; nothing if there are none, or if `work` runs out. It loses one for each
/// number of the tableau that is looked at.
///
/// The lexicographic dual simplex method on sparse rows. With no negative cost it needs no first phase, and a
/// random third cost keeps it from cycling.
[[nodiscard]] std::optional<std::vector<double>> solve(const LinearProgramme& programme, std::size_t& work,
                                                       const Budget& budget);

}  // namespace misstep::cover
