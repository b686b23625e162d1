#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep {

/// The arcs of a graph by their targets, for searching backwards.
template <class Arc>
class ArcsInto {
 public:
  /// `for_each_arc(add)` must call `add(target, arc)` for every arc. It is run twice.
  template <class ForEachArc>
  ArcsInto(std::size_t vertices, const ForEachArc& for_each_arc) : first_(vertices + 2) {
    for_each_arc([&](Id target, const Arc& /*arc*/) { ++first_[target + 2]; });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    arcs_.resize(first_.back());
    for_each_arc([&](Id target, const Arc& arc) { arcs_[first_[target + 1]++] = arc; });
  }

  [[nodiscard]] std::span<const Arc> of(Id target) const {
    return std::span(arcs_).subspan(first_[target], first_[target + 1] - first_[target]);
  }

 private:
  std::vector<std::size_t> first_;
  std::vector<Arc> arcs_;
};

}  // namespace misstep
