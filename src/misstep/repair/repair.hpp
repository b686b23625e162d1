#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

inline constexpr std::size_t kAnySize = std::numeric_limits<std::size_t>::max();

struct RepairOptions {
  /// New states that may be used. Each of their transitions that a run takes counts as a change.
  Id add_states = 0;
  /// Known to be needed, such as the size of a least repair for some of the runs.
  std::size_t lower_bound = 0;
  /// Larger repairs are not looked for.
  std::size_t max_size = kAnySize;
  /// How many least repairs are wanted.
  std::size_t top = 1;
};

enum class RepairVerdict {
  kOptimal,     ///< no repair is smaller than those listed
  kUnproved,    ///< the budget ran out; the best repair is listed, if one was found
  kTooLarge,    ///< no repair has at most `max_size` changes
  kImpossible,  ///< no repair of any size exists with the states allowed
};

/// What a search for repairs found. `Item` is one change.
template <class Item>
struct RepairsOf {
  using Verdict = RepairVerdict;

  Verdict verdict = Verdict::kUnproved;
  std::vector<std::vector<Item>> repairs;  ///< distinct, and all of one size
  std::size_t lower_bound = 0;
  bool all_listed = false;  ///< there is proved to be no other least repair

  [[nodiscard]] bool optimal() const { return verdict == Verdict::kOptimal; }
};

using Repairs = RepairsOf<Change>;

/// The fewest transitions to change or add so that `machine` gives every run of `runs`, which must have as
/// many inputs. New states are numbered on from the machine's; `changed` applies a repair.
///
/// This is the minimum edit set of Kumar, Kumar and Viswanathan, "On the complexity of error explanation"
/// (2005), which is NP-complete. A branching search (`ChangeSearch`) and incremental SAT (`RepairFormula`)
/// take turns of growing length, and share their bounds. Turns are counted in work, not time, so the answer
/// depends on the clock only when the budget runs out.
[[nodiscard]] Repairs least_repairs(const Mealy& machine, const RunTree& runs, const RepairOptions& options,
                                    const Budget& budget);

}  // namespace misstep
