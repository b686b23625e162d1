#pragma once

#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/game/transducer.hpp"

namespace misstep {

/// Something that a system can do and its specification cannot. Between acceptors it is a word that only the
/// system accepts, and only `inputs` is set.
struct ForbiddenRun {
  Word inputs;                   ///< empty if two Moore machines start with different outputs
  Word agreed;                   ///< the outputs before the last
  Output observed = kNone;       ///< the last output, or `kNone` if the system has no transition
  std::vector<Output> allowed;   ///< what the specification can give there
  std::vector<State> specified;  ///< where the specification may be before the last input
  State state = kNone;           ///< where the system is then
};

/// A shortest violation of `specification` by `system`, which share their alphabets and are of one kind.
/// Inputs that the specification leaves open are not tried; one that only the system leaves open violates it.
///
/// A breadth-first search of pairs of a state and a set of states. It skips a pair when it has seen one with
/// a smaller set: De Wulf, Doyen, Henzinger and Raskin, "Antichains" (2006). Polynomial if the specification
/// is observable; the problem is PSPACE-complete otherwise. Throws `OutOfBudget`.
[[nodiscard]] std::optional<ForbiddenRun> shortest_violation(const Transducer& specification,
                                                             const Transducer& system,
                                                             const Budget& budget = Budget());

struct Comparison {
  Alphabets names;
  bool languages = false;                 ///< two acceptors were compared
  std::optional<ForbiddenRun> excess;     ///< what the second model does and the first cannot
  std::optional<ForbiddenRun> shortfall;  ///< the other way round; sought only if there is no excess

  [[nodiscard]] bool conforms() const { return !excess; }
  [[nodiscard]] bool same() const { return !excess && !shortfall; }
};

/// Compares two plain models, matching inputs and outputs by name. Beside a machine with outputs, an acceptor
/// answers as `with_outputs` says. Two deterministic models that are the same, or both complete, take almost
/// linear time: Hopcroft and Karp, "A linear algorithm for testing equivalence of finite automata" (1971).
[[nodiscard]] Comparison compare(const Model& first, const Model& second, const Budget& budget = Budget());

}  // namespace misstep
