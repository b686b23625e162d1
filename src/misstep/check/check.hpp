#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "misstep/learn/learn.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep {

struct CheckOptions {
  LearnOptions learning;
  bool ignore_unknown = false;  ///< skip events that an automaton or net never names
  /// Names in the property that are outputs, even if the system never gives them.
  std::vector<std::string> outputs;
};

/// Without `max_states`, a loop is repeated often enough for a box of this many states.
inline constexpr Id kLoopBound = 1000;

/// A run that the box made and that breaks the property.
struct Violation {
  struct Loop {
    std::size_t start = 0;  ///< the run repeats from here to its end
    Id repeats = 0;         ///< as often as the box did. One of at most as many states does so for ever
  };

  Word inputs;
  std::vector<std::string> observed;
  std::string rule;          ///< the conjunct that is broken, or the specification's name
  std::optional<Loop> loop;  ///< without one, nothing that follows the run mends it
  /// Without a loop: the outputs seen or named that would have been right at the last step, and whether
  /// others would have been too.
  std::vector<std::string> allowed;
  bool others_allowed = false;
  std::string diagnostics;  ///< the box's
};

struct CheckResult {
  Learning learning;
  std::optional<Violation> violation;
  std::string stopped;              ///< why there is no verdict; empty if there is one
  std::vector<std::string> unseen;  ///< outputs that the property names and the box never gave

  /// The property holds, if the box has at most `learning.exact_up_to` states.
  [[nodiscard]] bool passed() const { return !violation && stopped.empty(); }
};

/// Black-box checking, after Peled, Vardi and Yannakakis (1999): learns the box, checks each hypothesis
/// against `specification`, and tries each counterexample on the box. If the box does the same, it is shrunk,
/// run once more and returned; if not, the learner gets it. A formula is read over infinite runs. Any other
/// specification is broken by a run that cannot be continued to a right one.
///
/// Without a reset, the box's one run is watched while it is learned, and then steered by the model.
///
/// Throws `UsageError` if the specification names an input that does not exist.
[[nodiscard]] CheckResult check(std::span<Box* const> copies, const Names& inputs,
                                Specification specification, const CheckOptions& options = {},
                                const Budget& budget = Budget());

[[nodiscard]] inline CheckResult check(Box& box, const Names& inputs, Specification specification,
                                       const CheckOptions& options = {}, const Budget& budget = Budget()) {
  return check(std::array{&box}, inputs, std::move(specification), options, budget);
}

}  // namespace misstep
