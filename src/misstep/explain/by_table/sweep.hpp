#pragma once

#include "misstep/explain/by_table/wagner.hpp"

namespace misstep {

/// Runs `Columns` back over a trace, and keeps the step of each event.
///
/// Each look-up must wait for the one before it, and often for memory. But columns soon forget where they
/// began. So a span of events is cut into lanes, which start from a guess and run side by side; each lane is
/// then redone from its true start until it meets the guessed steps. That is exact, and is tried only while
/// it pays.
class Sweep {
 public:
  /// Not a power of two, which would put all the lanes in the same sets of the processor's cache.
  static constexpr std::size_t kSpan = 4224;

  Sweep(Columns& columns, Id states) : columns_(columns), guess_(states) {}

  /// Forgets the steps, and makes room for `events` more.
  void start(std::span<const Cost> column, std::size_t events);
  /// Goes back over `events`, and returns how much the minimum grew.
  std::uint64_t back(WordView events, std::uint8_t level);
  /// Whether `back` should now get `kSpan` events at once.
  [[nodiscard]] bool wants_span() const;

  /// From the last event back.
  [[nodiscard]] const Word& steps() const { return steps_; }
  /// The column before the earliest event so far.
  [[nodiscard]] Id column() const { return column_; }

 private:
  void run_lanes(WordView events, std::uint8_t level, std::span<Id> steps);
  std::size_t settle(WordView events, std::uint8_t level, std::span<Id> steps);

  Columns& columns_;
  std::vector<Cost> guess_;
  Word steps_;
  Word span_;
  Id column_ = kNone;
  std::int64_t credit_ = 0;  // grows with the events passed; falls with misses, and with steps redone
};

}  // namespace misstep
