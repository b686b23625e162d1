#pragma once

#include <memory>

#include "misstep/spec/specification.hpp"

namespace misstep {

/// A fresh space of `specification`, which must outlive it. Without `match`, events are inputs.
[[nodiscard]] std::unique_ptr<StateSpace> make_space(const Specification& specification);

}  // namespace misstep
