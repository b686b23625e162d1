#pragma once

#include "misstep/base/budget.hpp"
#include "misstep/discover/guess.hpp"
#include "misstep/discover/sample.hpp"

namespace misstep::discovery {

/// An acceptor for most of `sample`, as a table whose last input is the end of a case. Merges states,
/// improves the result at a rising price for each state, and takes out noise. Held-back cases choose the
/// price.
[[nodiscard]] Guess acceptor_from_cases(const Sample& sample, bool keep_noise, const Budget& budget);

}  // namespace misstep::discovery
