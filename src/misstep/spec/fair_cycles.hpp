#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "misstep/model/word.hpp"

// Cycles in a generalised Büchi automaton with its conditions on arcs.

namespace misstep {

/// A cycle is fair if no promise is put off by all of its arcs.
struct FairArc {
  State from = kNone;
  State to = kNone;
  Id label = kNone;
  std::uint64_t put_off = 0;  ///< one bit a promise
};

/// The labels of a path, and of a cycle at its end, which is not empty.
struct Lasso {
  Word stem;
  Word loop;
};

/// By state, whether a fair cycle can be reached. Linear time, by strongly connected components.
[[nodiscard]] std::vector<bool> reaches_fair_cycle(Id states, std::span<const FairArc> arcs);

/// A path to a fair cycle from one of the first `starts` states, and the cycle. States must be numbered
/// breadth first, and `arcs` ordered by source; the path is then a shortest one. The cycle is short, but not
/// always shortest.
[[nodiscard]] std::optional<Lasso> fair_lasso(Id states, Id starts, std::span<const FairArc> arcs);

}  // namespace misstep
