#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep::cover {

struct SetCover {
  std::vector<Id> chosen;
  std::size_t lower_bound = 0;  ///< the size of `chosen` if the search finished
};

/// The fewest of `sets` that hold all their elements, which are below `elements` and not repeated in a set.
/// Branch and bound on the rarest element, largest gain first; it stops with its best after about `work`
/// steps.
[[nodiscard]] SetCover least_set_cover(std::span<const std::vector<Id>> sets, Id elements, std::size_t work);

}  // namespace misstep::cover
