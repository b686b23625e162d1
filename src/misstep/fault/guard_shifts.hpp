#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "misstep/spec/expression.hpp"

namespace misstep {

/// Arrows by number, each with a guard as text.
using ArrowGuards = std::vector<std::pair<Id, std::string>>;

/// A limit in a guard that is off by one.
struct GuardShift {
  ArrowGuards guards;  ///< the new ones: of the arrow that has the limit, then of those that share it
  Id widened = kNone;  ///< a variable whose range the limit has now left
  ValueType range;     ///< and the range that it needs
};

/// Every way to move a limit in `siblings` by one. They are the guards of the arrows for one state and event,
/// in the language of `spec/expression.hpp` or in JavaScript.
///
/// A program has one comparison for `n < 3` and `n >= 3`, so a limit moves in all the guards that share it.
/// A guard may also get narrower alone, which leaves a gap.
[[nodiscard]] std::vector<GuardShift> guard_shifts(const ArrowGuards& siblings, const Variables& variables);

/// `declarations` with the range of a shift's variable widened, if it has one and they give its range.
[[nodiscard]] std::optional<std::string> widened_declarations(const std::string& declarations,
                                                              const Variables& variables,
                                                              const GuardShift& shift);

}  // namespace misstep
