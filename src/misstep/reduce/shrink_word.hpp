#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "misstep/base/budget.hpp"
#include "misstep/model/word.hpp"

namespace misstep {

/// One of several candidates that fails, and a subsequence of it that already does.
struct FailingWord {
  std::size_t index = 0;
  Word needed;
};
using FirstFailing = std::function<std::optional<FailingWord>(std::span<const Word> candidates)>;

/// A subsequence of `failing` that still fails. `first_failing` gets up to `width` candidates at once, on
/// this thread, and none that it has rejected before. The result does not depend on `width`.
///
/// Delta debugging (Zeller and Hildebrandt, 2002) by halving chunks. A state machine has loops, which only go
/// whole, so from a word of at most 24 inputs every contiguous run is tried too. The result is 1-minimal,
/// unless the budget runs out or `first_failing` throws `OutOfBudget`: then it is the best so far.
[[nodiscard]] Word shrink_word(Word failing, const FirstFailing& first_failing, std::size_t width,
                               const Budget& budget);

}  // namespace misstep
