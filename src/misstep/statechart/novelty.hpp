#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "misstep/statechart/interpreter.hpp"

namespace misstep {

/// Tells which configurations show something new, so that a search which takes those first gets far into each
/// region and along each counter without building their product.
///
/// This is the novelty of Lipovetzky and Geffner, "Best-first width search" (2017), with width 1. It starts
/// afresh for each number of regions that have arrived where a join or a done event waits for them.
class Novelty {
 public:
  explicit Novelty(const Statechart& chart);

  /// Whether no earlier call had one of these active states, remembered states or values.
  [[nodiscard]] bool add(const ChartState& state);
  void clear() { seen_.clear(); }

 private:
  std::vector<bool> awaited_;  // by node
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace misstep
