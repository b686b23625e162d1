#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/explain/extended/stack_columns.hpp"

namespace misstep {

/// Events `first` to `last` of a trace, which no run shows from any state with any stack. An edit within them
/// is unavoidable, and costs `price` at least.
struct FaultyStretch {
  Id first;
  Id last;
  std::uint64_t price;
};

/// Disjoint faulty stretches, in order, each as short as it can be. The controls of the problem's space must
/// be the `states` of its model. If the budget runs out, those found so far. O(n log n) columns for n events.
[[nodiscard]] std::vector<FaultyStretch> faulty_stretches(const StackProblem& problem, Id states,
                                                          const Budget& budget);

/// The closest run of a long trace with few errors. It fills `StackColumns` under a bound on the distance,
/// and raises the bound until a run gets through. A column's limit is that bound less the price of the faulty
/// stretches still to come, so where the trace is sound, few edits or none are tried.
///
/// Time is linear in the trace, and exponential in the errors that the stretches do not account for. For
/// upper bounds it makes two passes that keep only what is within one edit of each column's cheapest entry.
/// The first of them edits only just before an event that it cannot get past.
class FewErrorsSearch final : public Attempt {
 public:
  FewErrorsSearch(const StackProblem& problem, std::span<const FaultyStretch> stretches,
                  const Budget& budget);

  void work(DistanceBounds& bounds, std::uint64_t effort) override;

 private:
  [[nodiscard]] StackProblem pass_problem() const;
  void begin_pass(DistanceBounds& bounds);
  [[nodiscard]] std::uint64_t limit(std::size_t at);
  [[nodiscard]] bool back_off();
  [[nodiscard]] bool passed() const;
  void end_pass(DistanceBounds& bounds);
  [[nodiscard]] const StackColumns::Entry* cheapest_end(bool accepted);
  void finish_run(const StackColumns::Entry& end, DistanceBounds& bounds);

  StackProblem problem_;
  EditRules levelled_;  // for a pass for an upper bound, where cheap edits must not pile up
  std::span<const FaultyStretch> stretches_;
  Budget budget_;
  std::optional<StackColumns> columns_;  // of the pass under way
  std::optional<std::uint64_t> bound_;   // nothing in a pass for an upper bound
  std::size_t last_to_edit_ = 0;         // the last column in which such a pass may edit
  std::uint64_t price_to_come_ = 0;
  std::size_t next_stretch_ = 0;
  int passes_ = 0;
};

}  // namespace misstep
