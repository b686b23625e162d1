#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/suite/search_context.hpp"

namespace misstep {

/// The free choices of one attempt. The suite is complete whatever they are.
struct Pattern {
  std::uint64_t seed = 0;
  bool harmonised = false;  ///< identify states as the ground does, and not each in its cheapest way
  double hub_ratio = 2;     ///< a state's loops are checked first if it has so many ways in for each
};

struct Woven {
  std::vector<Word> tests;  ///< one may be a prefix of another; the first ones continue the ground
  Pattern recipe;
  std::uint64_t work = 0;
};

/// Makes complete suites for one extra state or more. They start from the *ground*: the HSI suite for one
/// extra state less. After that, only the transitions of one state of the system are in doubt, so nearly any
/// word can identify a state, and checks can overlap: the inputs of the next help to identify the end of the
/// last. `ProofTracker` keeps the proof, and docs/theory/complete-suites.md has the argument.
class Weaving {
 public:
  /// Whether there is an extra state, and the tables of the checks fit in memory.
  [[nodiscard]] static bool suits(const SearchContext& context);

  /// `context` must outlive this. Throws `OutOfBudget`.
  Weaving(const SearchContext& context, const Budget& budget);

  /// Completes `tests`, which are none or those of an earlier result, any of them cut short. Drops what turns
  /// out redundant when they are replayed in an order that `order_seed` draws. Gives up as `Effort` says.
  /// Throws `OutOfBudget`.
  [[nodiscard]] std::optional<Woven> weave(const Pattern& pattern, std::vector<Word> tests,
                                           std::uint64_t order_seed) const;

 private:
  const SearchContext& context_;
  const Budget& budget_;
  std::vector<Word> ground_;
};

}  // namespace misstep
