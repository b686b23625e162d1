#pragma once

#include <array>
#include <span>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/explain/by_table/automaton.hpp"
#include "misstep/explain/edit_search.hpp"

namespace misstep {

/// The price of what is not allowed, and the cost from a state that no edits can bring to an end.
inline constexpr Cost kNever = Cost{1} << 30;
/// Costs within a column are cut here. The dearest edit times the number of states must stay below it.
inline constexpr Cost kHuge = kNever / 2;

/// What edits cost, by event. The entries after the last event's are for unknown ones.
struct EventPrices {
  std::vector<Cost> insert;
  std::vector<Cost> remove;
  std::vector<Cost>
      replaced;  ///< a substitution costs the higher of this of the old event and `replacing` of the new
  std::vector<Cost> replacing;
  bool adds_sides = false;  ///< or their sum
};
[[nodiscard]] EventPrices prices_by_event(const EditRules& rules, Id events);
[[nodiscard]] Cost dearest_edit(const EditRules& rules);

/// The dynamic program of Wagner, "Order-n correction for regular languages" (1974), run from the end of a
/// trace. A column gives, by state, the least cost of the events that are still to come.
///
/// Columns are stored less their minimum. Few distinct ones then occur, so steps between them are cached: one
/// look-up for an event seen before in that column, and otherwise a pass or two over the automaton.
class Columns {
 public:
  /// From the column `after` an event to the `column` before it.
  struct Step {
    Id column = kNone;
    Id after = kNone;
    Cost increase = 0;  ///< the minimum that was taken off
  };
  struct Found {
    Id column = kNone;
    Id step = kNone;
  };
  /// A step may cap its entries at 1, 2 or 8 of the dearest edit (levels 0 to 2). That makes still fewer
  /// columns, which are lower bounds.
  static constexpr std::uint8_t kUncapped = 3;

  Columns(const Automaton& automaton, EventPrices prices, bool prefix);

  /// The column at the end of a trace.
  [[nodiscard]] Id last();
  /// The column before `event`, given the one after it.
  [[nodiscard]] Found before(Id column, Id event, std::uint8_t level = kUncapped) {
    const std::vector<Found>& cache = caches_[level];
    const std::size_t cell = column * width_ + event;
    return cell < cache.size() && cache[cell].step != kNone ? cache[cell] : compute(column, event, level);
  }
  [[nodiscard]] const EventPrices& prices() const { return prices_; }
  [[nodiscard]] Step step(Id number) const { return steps_[number]; }
  [[nodiscard]] std::size_t step_count() const { return steps_.size(); }
  /// Valid until a column is added.
  [[nodiscard]] std::span<const Cost> operator[](Id column) const { return columns_[column]; }
  Id add(std::span<const Cost> column) { return columns_.add(column); }

  /// Forgets every column.
  void clear();
  [[nodiscard]] std::size_t bytes() const;
  /// The edges visited so far for steps that were not cached.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Link {
    State from;
    State to;
    Cost price;
  };

  /// By target. Of parallel links only the cheapest is kept, and only if it is allowed.
  struct LinksInto {
    void index(Id states);
    [[nodiscard]] std::span<const Link> operator[](State to) const {
      return {links.data() + first[to], links.data() + first[to + 1]};
    }

    std::vector<Link> links;
    std::vector<std::size_t> first;
    Cost cheapest = kNever;
  };

  Found compute(Id column, Id event, std::uint8_t level);
  void improve(State state, Cost cost);
  /// No cost is above `highest`.
  void close_under_insertion(Cost highest);
  [[nodiscard]] Cost take_off_minimum(std::uint8_t level);

  const Automaton& automaton_;
  EventPrices prices_;
  bool prefix_;
  Cost dearest_ = 1;
  std::vector<std::vector<Link>> matches_;  // by event
  LinksInto substitutions_;
  LinksInto insertions_;  // and silent moves

  WordTable columns_;
  std::size_t width_;
  std::array<std::vector<Found>, kUncapped + 1> caches_;  // by level, column and event
  std::vector<Step> steps_;
  std::uint64_t work_ = 0;
  std::vector<Cost> costs_;
  std::vector<State> improved_;
  std::vector<std::uint8_t> queued_;
};

}  // namespace misstep
