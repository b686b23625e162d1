#pragma once

#include <functional>
#include <limits>

#include "misstep/explain/edit_search.hpp"
#include "misstep/explain/liveness.hpp"

namespace misstep {

inline constexpr std::uint64_t kHopeless = std::numeric_limits<std::uint64_t>::max();

/// A consistent lower bound on the cost of the events from `at` on, starting in `state`; or `kHopeless`.
using Estimate = std::function<std::uint64_t(Id at, State state)>;

/// How `best_first` goes about it.
struct Pursuit {
  enum class Order {
    kFair,    ///< ties as `Tie` orders them
    kDeep,    ///< ties depth first, trying edits in the preferred order: quick over wide plateaus
    kGreedy,  ///< also overrates the estimate and drops runs that lag, so that it proves nothing
  };

  std::size_t top = 1;
  Estimate estimate;  ///< may be empty
  Order order = Order::kFair;
  std::uint64_t max_work = std::numeric_limits<std::uint64_t>::max();
};

/// A* over pairs of a place in the trace and a state, which builds only the states that it meets. The
/// contract is that of `EditSearch::explain`.
///
/// A pair's dearer successors are made only when the search reaches their cost: Yoshizumi, Miura and Ishida,
/// "A* with partial expansion for large branching factor problems" (2000). For K explanations, a pair is
/// entered by at most K distinct corrected prefixes, which are told apart by a hash of 64 bits.
[[nodiscard]] Explained best_first(StateSpace& space, Liveness& liveness, WordView trace,
                                   const SearchOptions& options, const Pursuit& pursuit,
                                   const Budget& budget);

}  // namespace misstep
