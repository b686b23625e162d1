#pragma once

#include <cstdint>
#include <optional>

#include "misstep/explain/extended/attempt.hpp"
#include "misstep/explain/extended/edit_formula.hpp"

namespace misstep {

/// The closest input of a machine with variables, and perhaps a stack, by SAT: the problem is NP-complete
/// (Kumar, Kumar and Viswanathan, 2005, section 4.2), and its configurations may be too many to visit.
///
/// Solves ever larger `EditFormula`s. An answer is proved when an alignment that does not fit would cost
/// more. If silent edges form a cycle, no formula holds all runs, and this gives upper bounds only.
class SatSearch final : public Attempt {
 public:
  SatSearch(const ModelProblem& problem, const Budget& budget);

  void work(DistanceBounds& bounds, std::uint64_t effort) override;

 private:
  [[nodiscard]] std::uint64_t effort_to_build() const;
  [[nodiscard]] std::uint64_t cost_of_not_fitting() const;
  [[nodiscard]] bool solve(DistanceBounds& bounds);
  void enlarge(const DistanceBounds& bounds);

  ModelProblem problem_;
  Budget budget_;
  std::optional<std::size_t> longest_silence_;  // nothing if there is a silent cycle
  std::optional<Cost> shift_price_;             // of the cheaper of an insertion and a deletion
  EditFormula::Size size_;
  std::optional<EditFormula> formula_;
  bool finishing_ = false;
  std::uint64_t saved_effort_ = 0;
};

}  // namespace misstep
