#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "misstep/explain/extended/attempt.hpp"
#include "misstep/explain/extended/stack_sets.hpp"

namespace misstep {

/// The table of edit distance for a pushdown machine, a column for each event. An entry holds all the stacks
/// with which a control can be reached at its cost or less. What costs more than a column's limit is left
/// out.
class StackColumns {
 public:
  using Set = StackSets::Set;

  struct Entry {
    Id control;
    Set stacks;
    std::uint64_t cost;
  };

  StackColumns(const StackProblem& problem, const Budget& budget) : problem_(problem), budget_(budget) {}

  /// Begins again, with a first column that holds `controls` with `stacks` at no cost. This and `advance`
  /// throw `OutOfBudget` when time or memory is spent, and when silent moves push without end.
  void start(std::span<const Id> controls, Set stacks, std::uint64_t limit);
  /// Adds the column after `event`.
  void advance(Id event, std::uint64_t limit);
  /// Keeps only the first `count` columns: at least one, and not all.
  void cut_back(std::size_t count);
  /// Whether the last column is complete. It is not if `effort()` passed `pause_at`; `resume` goes on.
  [[nodiscard]] bool complete() const { return arrivals_.empty(); }
  void pause_at(std::uint64_t effort) { pause_at_ = effort; }
  void resume();

  [[nodiscard]] std::size_t size() const { return starts_.size(); }
  /// Cheapest first.
  [[nodiscard]] std::span<const Entry> column(std::size_t at) const;
  [[nodiscard]] std::span<const Entry> last() const { return column(size() - 1); }
  /// By how much the limits would have to rise to let anything more in; nothing if all is in.
  [[nodiscard]] std::optional<std::uint64_t> excess() const { return excess_; }

  [[nodiscard]] StackSets& sets() { return sets_; }
  /// Nanoseconds of work so far, by estimate.
  [[nodiscard]] std::uint64_t effort() const;

 private:
  struct Arrival {
    std::uint64_t cost;
    Id control;
    Id push;  // still to be done, so that all pushes make one set
    Set stacks;
  };

  [[nodiscard]] std::optional<std::uint64_t> within_limit(std::uint64_t cost, std::optional<Cost> price);
  void offer(const PushdownSpace::Move& move, Set stacks, std::uint64_t cost);
  [[nodiscard]] Set gather(std::span<const Arrival> arrivals);
  void enter(Id control, Set stacks, std::uint64_t cost);
  void open_column();

  StackProblem problem_;
  Budget budget_;
  StackSets sets_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> starts_;  // of the columns
  std::vector<std::size_t> latest_;  // by control: its dearest entry, if that is in the last column
  std::vector<Arrival> arrivals_;
  std::vector<Arrival> batch_;
  Word branches_;
  std::uint64_t limit_ = 0;
  std::optional<std::uint64_t> excess_;
  std::size_t waves_ = 0;  // in the last column
  std::uint64_t offers_ = 0;
  std::uint64_t pause_at_ = UINT64_MAX;
};

/// The explanation of a run that ends in the last column, with the control of `end` and `stack`. Edits are
/// put as late as they can be, and at one event are chosen by `EditRules::prefer`.
[[nodiscard]] Explanation trace_back(const StackProblem& problem, StackColumns& columns,
                                     const StackColumns::Entry& end, WordView stack);

}  // namespace misstep
