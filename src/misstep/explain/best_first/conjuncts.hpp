#pragma once

#include <vector>

#include "misstep/explain/edit_search.hpp"
#include "misstep/explain/liveness.hpp"
#include "misstep/spec/formula_space.hpp"

namespace misstep {

/// Judges words by each conjunct of a formula on its own.
class Conjuncts {
 public:
  Conjuncts(const Formula& formula, bool prefix);

  /// The conjuncts that `word` breaks. If it is a prefix that breaks none alone but all together, all of
  /// them.
  [[nodiscard]] Word broken(WordView word, const Budget& budget);

  /// For each edit, the conjuncts that would be broken if it alone were not made. Time is linear in the
  /// trace, since the runs that lack an edit are merged as their states meet.
  [[nodiscard]] std::vector<Word> served(WordView trace, std::span<const Edit> edits, const Budget& budget);

 private:
  [[nodiscard]] bool holds(Id conjunct, State state, const Budget& budget);
  [[nodiscard]] Word needed_edits(Id conjunct, WordView trace, std::span<const Edit> edits,
                                  const Budget& budget);

  FormulaSpace space_;
  bool prefix_;
  Liveness together_;
  std::vector<Liveness> alone_;
};

}  // namespace misstep
