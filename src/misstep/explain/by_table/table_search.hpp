#pragma once

#include <memory>

#include "misstep/explain/by_table/cheapest_runs.hpp"
#include "misstep/explain/by_table/sparse_errors.hpp"
#include "misstep/explain/by_table/sweep.hpp"
#include "misstep/explain/subsets.hpp"

namespace misstep {

/// The search for a finite automaton, whose time does not depend on the number of errors.
///
/// It walks the automaton first, or tries `SparseErrors` where that suits. If that fails, it computes
/// `Columns` from the end of the trace and follows the `CheapestRuns` from its start. When the cache keeps
/// missing it caps the columns. Capped columns are lower bounds, so a run that meets them is cheapest; where
/// none does, the cap is raised and the pass repeated. When the cache is full it keeps a checkpoint, and
/// later computes that stretch again.
///
/// With n events and m moves: O(n) time while the cache hits, and about n m when it never does.
class TableSearch final : public EditSearch {
 public:
  struct Tuning {
    std::size_t cache_bytes = std::size_t{128} << 20;
    std::size_t stretch = std::size_t{1} << 24;  ///< the most events between checkpoints
    std::uint64_t work_before_capping = 3'000'000;
    std::uint64_t work_per_event = 30;  ///< added to that for each event passed
    Id states_for_sparse = 16;          ///< fewer make so few columns that the cache always hits
  };

  TableSearch(std::unique_ptr<Automaton> automaton, const SearchOptions& options, const Tuning& tuning);

  [[nodiscard]] Explained explain(WordView trace, std::size_t top, const Budget& budget) override;
  [[nodiscard]] const Automaton& automaton() const { return *automaton_; }

 private:
  /// The events from `end` back to the next checkpoint are computed from `column`.
  struct Checkpoint {
    std::size_t end;
    std::vector<Cost> column;
  };

  [[nodiscard]] bool explain_sparse(WordView trace, const Budget& budget, Explained& result);
  void find_cheapest(WordView trace, const Budget& budget, Explained& result);
  void sweep_back(WordView trace, bool may_cap, const Budget& budget, Explained& result);
  void recompute(WordView trace, std::size_t begin, const Checkpoint& checkpoint, const Budget& budget);
  std::optional<Explanation> follow(WordView trace, std::uint64_t cost, const Budget& budget);
  void bound_cache();
  void start_stretch(const Checkpoint& checkpoint);
  std::uint64_t step_back(WordView trace, std::size_t begin, std::size_t& at);
  void find_others(WordView trace, std::size_t top, const Budget& budget, Explained& result);
  void raise_caps(const std::vector<std::size_t>& blocks);

  std::unique_ptr<Automaton> automaton_;
  SearchOptions options_;
  Tuning tuning_;
  std::optional<SparseErrors> sparse_;
  int sparse_credit_ = 16;  // falls with each trace on which it gives up, and grows with the others
  Subsets subsets_;
  Liveness liveness_;
  Columns columns_;
  Sweep sweep_;  // of one stretch
  CheapestRuns runs_;
  std::vector<std::uint8_t> levels_;  // of the caps, by block of events
  std::vector<Checkpoint> checkpoints_;
};

}  // namespace misstep
