#pragma once

#include <memory>
#include <vector>

#include "misstep/explain/best_first/best_first.hpp"
#include "misstep/explain/by_table/wagner.hpp"

namespace misstep {

/// All the columns of one trace. Throws `OutOfBudget` if they outgrow half the budget's memory.
class CostToGo {
 public:
  CostToGo(Columns& columns, WordView trace, const Budget& budget);

  /// The least cost of the events from `at` on, starting in `state`; or `kHopeless`.
  [[nodiscard]] std::uint64_t from(Id at, State state) const {
    const Cost above = (*columns_)[column_[at]][state];
    return above == kNever ? kHopeless : least_[at] + above;
  }

 private:
  const Columns* columns_;
  std::vector<Id> column_;
  std::vector<std::uint64_t> least_;
};

/// Lower bounds for a large space, from those of its views that are small.
///
/// The price of each edit is shared among the views that its event concerns, so that their exact costs may be
/// added: cost partitioning, as in Katz and Domshlak, "Optimal additive composition of abstraction-based
/// admissible heuristics" (2008). A substitution can serve two views. It is charged to the old event, to the
/// new one, and half to each; the bound is the best of the three.
class ViewBounds {
 public:
  ViewBounds(StateSpace& space, const EditRules& rules, const Budget& budget);

  [[nodiscard]] bool empty() const { return views_.empty(); }
  /// Valid until the next call.
  [[nodiscard]] Estimate estimate(WordView trace, const Budget& budget);

 private:
  struct View {
    Id number;
    std::unique_ptr<Automaton> automaton;
  };

  void share_prices(const EditRules& rules);
  [[nodiscard]] std::uint64_t bound(Id at, State state);

  StateSpace& space_;
  std::vector<View> views_;
  Cost scale_ = 1;                // shares are whole numbers of 1 / scale_
  std::vector<Columns> columns_;  // for each way to charge a substitution, by view
  std::vector<CostToGo> costs_;   // likewise
  std::vector<State> seen_;       // for each state of the space, by view
};

}  // namespace misstep
