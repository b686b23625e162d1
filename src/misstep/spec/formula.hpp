#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/base/names.hpp"

namespace misstep {

/// A formula of linear temporal logic, in which one event holds at each step.
struct Formula {
  enum class Op { kTrue, kFalse, kEvent, kNot, kAnd, kOr, kImplies, kNext, kEventually, kAlways, kUntil };

  /// Operands come before the nodes that use them, and may be shared.
  struct Node {
    Op op = Op::kTrue;
    Id left = kNone;   ///< the first or only operand; for `kEvent`, the event
    Id right = kNone;  ///< the second operand
  };

  /// One of the rules that the formula asks for together. `G (p & q)` gives `G p` and `G q`.
  struct Conjunct {
    Id node = kNone;
    std::string text;
  };

  Names events;
  std::vector<Node> nodes;
  Id root = kNone;
  std::vector<Conjunct> conjuncts;
};

/// Reads a formula such as `G (open -> F close)`. From the tightest: `! X F G`, `U W R`, `&`, `|`, `->`,
/// `<->`. `W`, `R` and `<->` are rewritten into the others. `start` is where `text` begins.
[[nodiscard]] Formula parse_formula(std::string_view text, const Location& start);

}  // namespace misstep
