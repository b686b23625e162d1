#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "misstep/explain/edit_search.hpp"
#include "misstep/explain/inquiry.hpp"
#include "misstep/explain/subsets.hpp"

namespace misstep {

/// In the order in which they act at a point.
enum class PointOp : std::uint8_t { kInsertBefore, kDelete, kSubstitute, kInsertAfter };
/// By `PointOp`.
inline constexpr std::array<std::string_view, 4> kPointEditNames{"insert-before", "delete", "substitute",
                                                                 "insert-after"};
[[nodiscard]] EditOp plain_op(PointOp op);

struct PointEdit {
  Id point = 0;
  PointOp op = PointOp::kInsertBefore;
  Id event = kNone;  ///< the new one; `kNone` for a deletion

  auto operator<=>(const PointEdit&) const = default;
};

/// Edits sorted by point and op. Insertions at one place stand in the order of their events.
using Plan = std::vector<PointEdit>;
[[nodiscard]] std::uint64_t cost_of(const Plan& plan, const EditRules& rules);

/// A log seen as runs through the points of a program. A point is a label with the event that it gives.
struct LabelledProgram {
  struct Point {
    Id label = kNone;     ///< `kNone` for events without one, which cannot be edited
    Id event = kNone;     ///< in `Inquiry::events`
    Id searched = kNone;  ///< the same event, as a search sees it
    std::uint32_t line = 0;
    std::uint64_t times = 0;
  };

  std::vector<Point> points;
  std::vector<Word> runs;  ///< the distinct ones, shortest first
};
[[nodiscard]] LabelledProgram labelled_program(const Inquiry& inquiry);

/// Runs a program under plans.
class PlanChecker {
 public:
  /// The point that no state survives; or the run's length, if it ends where it may not.
  struct Failure {
    std::size_t run = 0;
    std::size_t at = 0;

    auto operator<=>(const Failure&) const = default;
  };

  PlanChecker(const LabelledProgram& program, StateSpace& space, bool prefix, const Budget& budget);

  /// Replaces the plan in force.
  void adopt(const Plan& plan);
  [[nodiscard]] const Word& events_of(Id point) const { return events_[point]; }
  /// Both throw `OutOfBudget`.
  [[nodiscard]] std::optional<Failure> failure_in(std::size_t run);
  [[nodiscard]] std::optional<Failure> first_failure();
  /// The points passed so far, as a measure of effort.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  const LabelledProgram& program_;
  Subsets subsets_;
  bool prefix_;
  Budget budget_;
  Plan plan_;
  std::vector<Word> events_;  // by point
  std::uint64_t steps_ = 0;
};

}  // namespace misstep
