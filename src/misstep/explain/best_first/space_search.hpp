#pragma once

#include <memory>
#include <optional>

#include "misstep/explain/best_first/estimates.hpp"
#include "misstep/explain/by_table/table_search.hpp"

namespace misstep {

/// The search for any state space, also an infinite one. A small space goes to `TableSearch`. For others it
/// tries in turn: a walk without edits, a short `best_first` search, one guided by `ViewBounds`, the table if
/// it is not too large, a long search, and at last a greedy one whose answer is not proved.
class SpaceSearch final : public EditSearch {
 public:
  /// A space of up to this many states is written out at once.
  static constexpr Id kSmall = 1024;
  /// And of up to this many when a short search fails.
  static constexpr Id kLarge = 70'000;

  SpaceSearch(std::unique_ptr<StateSpace> space, const SearchOptions& options, Id small = kSmall,
              Id large = kLarge);

  [[nodiscard]] Explained explain(WordView trace, std::size_t top, const Budget& budget) override;
  [[nodiscard]] bool is_small(const Budget& budget);

 private:
  /// Where `walks` has met a state, in the last block of 64 places in which it did. What it forgets costs
  /// only steps.
  struct Met {
    std::uint64_t block = 0;  ///< counted on through all traces
    std::uint64_t places = 0;
  };

  void expand_up_to(Id states, const Budget& budget);
  [[nodiscard]] bool walks(WordView trace, const Budget& budget);
  void search_large(WordView trace, std::size_t top, const Budget& budget, Explained& best);

  std::unique_ptr<StateSpace> space_;
  SearchOptions options_;
  Id small_;
  Id large_;
  Liveness liveness_;
  Id expanded_up_to_ = 0;
  std::optional<TableSearch> table_;
  std::optional<ViewBounds> views_;
  std::vector<Met> met_;  // by state
  std::uint64_t blocks_ = 0;
  unsigned failures_ = 0;  // each halves the steps for later traces, so that a hopeless log ends
};

}  // namespace misstep
