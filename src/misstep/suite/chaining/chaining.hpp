#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/suite/search_context.hpp"

namespace misstep {

struct Transition {
  State from = kNone;
  Input input = kNone;
};

/// The tests whose whereabouts may bring the proof of a transition forward.
enum class Follow { kNoTest, kLastTest, kMostTests };

/// The free choices of one attempt. The suite is complete whatever they are.
struct Recipe {
  std::uint64_t cover_seed = 0;
  std::vector<Transition> order;  ///< all that are not in the cover, or more, in the order of their proofs
  Follow follow = Follow::kNoTest;
  bool harmonised_start = false;  ///< identify the basis with `SearchContext::harmonised`
  double rival_weight = 1;        ///< see `StateChecker`
};

struct Chained {
  std::vector<Word> tests;  ///< one may be a prefix of another
  Recipe recipe;            ///< with the order that was taken
  std::uint64_t work = 0;
};

/// Completes `tests`, which may be none, to a suite that is complete for the extra states. Proves the
/// transitions one by one, and chains the checks of each through those already proved: the idea of Soucha and
/// Bogdanov, "SPYH-method: an improvement in testing of finite-state machines" (2018).
/// docs/theory/complete-suites.md has the proof. Gives up as `Effort` says. Throws `OutOfBudget`.
[[nodiscard]] std::optional<Chained> chain(const SearchContext& context, const Recipe& recipe,
                                           std::vector<Word> tests, const Budget& budget);

}  // namespace misstep
