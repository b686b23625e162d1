#pragma once

#include <optional>

#include "misstep/check/monitor.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// A machine, which may be partial, and how the box got to its initial state.
struct Subject {
  const Mealy& machine;
  const Names& outputs;
  Run history;  ///< empty after a reset
};

/// A run of a machine that breaks a rule: a prefix that nothing mends if `loop` is empty, and otherwise one
/// that repeats `loop` for ever.
struct Breach {
  Monitor* monitor = nullptr;
  Lasso inputs;
};

struct ModelCheck {
  std::optional<Breach> breach;
  bool settled = true;  ///< false if the search for one was too large to finish
};

/// Searches the product of a machine with each monitor. A prefix that nothing mends is preferred, and is a
/// shortest one. Linear in the size of the products.
[[nodiscard]] ModelCheck model_check(const Subject& subject, const Property& property, const Budget& budget);

/// The state of `monitor` after `run`, or `kNone`.
[[nodiscard]] State follow(Monitor& monitor, const Run& run, const Names& outputs);

}  // namespace misstep
