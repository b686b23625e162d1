#pragma once

#include <map>

#include "misstep/explain/best_first/conjuncts.hpp"
#include "misstep/explain/best_first/space_search.hpp"

namespace misstep {

/// The search for a formula. If its space is large, it searches that of the broken conjuncts alone, and adds
/// those that the corrected traces break until there are none. Fewer conjuncts allow more traces, so the last
/// answer is exact; its cost grows with the rules that a trace breaks, not with those that there are.
class FormulaSearch final : public EditSearch {
 public:
  /// The formula must outlive the search. `small` is as for `SpaceSearch`.
  FormulaSearch(const Formula& formula, const SearchOptions& options, Id small = SpaceSearch::kSmall);

  [[nodiscard]] Explained explain(WordView trace, std::size_t top, const Budget& budget) override;

 private:
  SpaceSearch& search_for(const Word& conjuncts);

  const Formula& formula_;
  SearchOptions options_;
  Id small_;
  SpaceSearch whole_;
  Conjuncts conjuncts_;
  std::map<Word, SpaceSearch> parts_;
};

}  // namespace misstep
