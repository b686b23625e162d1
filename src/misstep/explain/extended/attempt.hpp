#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "misstep/explain/edit_search.hpp"
#include "misstep/spec/pushdown_space.hpp"

namespace misstep {

/// One trace against one pushdown machine.
struct StackProblem {
  PushdownSpace& space;
  WordView trace;
  const EditRules& rules;
};

/// What is known of the cheapest explanation.
struct DistanceBounds {
  static constexpr std::uint64_t kNoExplanation = UINT64_MAX;

  std::optional<Explanation> best;
  std::uint64_t lower = 0;

  [[nodiscard]] std::uint64_t upper() const { return best ? best->cost : kNoExplanation; }
  [[nodiscard]] bool met() const { return lower >= upper(); }
  void raise(std::uint64_t bound) { lower = std::max(lower, std::min(bound, upper())); }
  void offer(Explanation explanation) {
    if (explanation.cost < upper()) best = std::move(explanation);
  }
};

/// One way to look for the cheapest explanation. Several take turns, and share their bounds.
class Attempt {
 public:
  Attempt() = default;
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  virtual ~Attempt() = default;

  /// Goes on for about `effort` nanoseconds, which are estimated from its work and not read from a clock.
  /// Throws `OutOfBudget` if its budget is spent, or if it can do no more.
  virtual void work(DistanceBounds& bounds, std::uint64_t effort) = 0;
};

/// A step of a corrected run: a move, an edit, or both.
struct RunStep {
  const PushdownSpace::Move* move = nullptr;
  Id at = 0;  ///< the events of the trace before it
  std::optional<EditOp> op;
};

/// The explanation whose steps are `steps`, from last to first.
[[nodiscard]] Explanation explanation_of_steps(const StackProblem& problem, std::span<const RunStep> steps);

}  // namespace misstep
