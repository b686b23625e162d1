#pragma once

#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// A complete machine that passes a suite and is wrong.
struct Impostor {
  Mealy machine;                ///< may use one output more than the model, if that has only one
  std::vector<State> imitates;  ///< by state: the state of the model in which a test first meets it
  Word witness;                 ///< the model defines it, and its last output differs
};

struct Verification {
  enum class Verdict { kComplete, kIncomplete, kInconclusive };

  Verdict verdict = Verdict::kInconclusive;
  Id state_bound = 0;
  Impostor impostor;   ///< if incomplete
  std::string reason;  ///< if inconclusive: what ran out
};

/// Whether every deterministic system of at most `state_bound(machine, extra_states)` states fails `tests`,
/// unless it agrees with `machine` on every word that `machine` defines. It must define the tests, and may be
/// partial or not minimal.
///
/// Asks a SAT solver for a way to fold the tree of the tests into so many states that leaves a transition
/// unchecked, after Heule and Verwer, "Exact DFA identification using SAT solvers" (2010). It uses none of
/// the arguments by which suites are made. With m states, between m and m^2 clauses for each node of the
/// tree.
[[nodiscard]] Verification verify_suite(const Mealy& machine, const std::vector<Word>& tests, Id extra_states,
                                        const Budget& budget = Budget());

}  // namespace misstep
