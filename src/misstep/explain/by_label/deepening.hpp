#pragma once

#include "misstep/explain/by_label/labelled_program.hpp"

namespace misstep {

/// What is known of the cheapest plans under which every run conforms.
struct Plans {
  std::vector<Plan> best;  ///< cheapest first
  bool proved = false;     ///< that the first is a cheapest, or that there is none
  std::uint64_t lower_bound = 0;
};

/// The search of Reger, "Suggesting edits to explain failing traces" (2015): follow the runs, branch where
/// one fails, and allow a cost of 0, 1, 2 and so on. It is complete, because a plan that mends a failure must
/// edit a point passed before it. Time is exponential in the number of edits, so each call gets an effort in
/// steps.
class Deepening {
 public:
  /// `events` is the number of those that may be put in.
  Deepening(const LabelledProgram& program, PlanChecker& checker, Id events, const EditRules& rules);

  /// The `top` cheapest plans that hold no needless edit, as far as the effort reaches.
  [[nodiscard]] Plans cheapest(std::size_t top, std::uint64_t effort);
  /// A plan made by mending the first failure as cheaply as can be, again and again.
  [[nodiscard]] std::optional<Plan> greedy(std::uint64_t effort);

 private:
  using Failure = PlanChecker::Failure;
  struct Found {
    Plan plan;
    Failure reach;
  };

  [[nodiscard]] Failure reach_of(const Plan& plan);
  [[nodiscard]] Plan pruned(Plan plan);
  void search_level(const Plan& from, std::uint64_t bound, Failure goal);
  void descend(const Plan& plan, std::uint64_t cost);
  void branch(const Plan& plan, std::uint64_t cost, Id point, PointOp op);
  void sort_found();

  const LabelledProgram& program_;
  PlanChecker& checker_;
  Id events_;
  const EditRules& rules_;
  Failure success_;  // the reach of a plan that fails nowhere

  std::uint64_t last_step_ = 0;
  std::uint64_t overhead_ = 0;
  Failure goal_;
  std::uint64_t bound_ = 0;
  std::optional<std::uint64_t> next_bound_;
  WordTable tried_;
  std::vector<Found> found_;
};

}  // namespace misstep
