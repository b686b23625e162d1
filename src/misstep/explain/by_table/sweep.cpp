#include "misstep/explain/by_table/sweep.hpp"

#include <algorithm>
#include <array>

#include "misstep/base/large_vector.hpp"

namespace misstep {
namespace {

constexpr std::size_t kLanes = 8;
constexpr std::size_t kLaneLength = Sweep::kSpan / kLanes;
/// With more, one span of misses would overrun the cache's bound.
constexpr std::size_t kMostStatesForLanes = 2048;
constexpr std::int64_t kFullCredit = 2 * Sweep::kSpan;
constexpr std::int64_t kMissPenalty = 16;
constexpr std::int64_t kRedoPenalty = 8;

}  // namespace

void Sweep::start(std::span<const Cost> column, std::size_t events) {
  steps_.clear();
  reserve_large(steps_, events);
  column_ = columns_.add(column);
}

bool Sweep::wants_span() const { return credit_ >= kFullCredit / 2 && guess_.size() <= kMostStatesForLanes; }

std::uint64_t Sweep::back(WordView events, std::uint8_t level) {
  const std::size_t known = columns_.step_count();
  steps_.resize(steps_.size() + events.size(), kNone);
  const std::span<Id> steps = std::span(steps_).last(events.size());
  const bool in_lanes = events.size() == kSpan;
  if (in_lanes) {
    span_.assign(events.begin(), events.end());  // memory gives them sooner in order than lane by lane
    run_lanes(span_, level, steps);
  } else {
    settle(events, level, steps);
  }
  // Only a failed guess leaves a debt, so that a cache that has warmed up is soon trusted.
  const std::int64_t floor = in_lanes ? INT64_MIN : std::min<std::int64_t>(credit_, 0);
  const auto misses = static_cast<std::int64_t>(columns_.step_count() - known);
  credit_ = std::clamp(credit_ + std::ssize(events) - kMissPenalty * misses, floor, kFullCredit);

  std::uint64_t increase = 0;
  for (const Id step : steps) increase += columns_.step(step).increase;
  return increase;
}

void Sweep::run_lanes(WordView events, std::uint8_t level, std::span<Id> steps) {
  std::array<Id, kLanes> columns{};
  columns.fill(columns_.add(guess_));
  columns[0] = column_;
  for (std::size_t offset = 0; offset < kLaneLength; ++offset) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::size_t back = lane * kLaneLength + offset;
      const Columns::Found found = columns_.before(columns[lane], events[kSpan - 1 - back], level);
      columns[lane] = found.column;
      steps[back] = found.step;
    }
  }
  for (std::size_t back = 0; back < kSpan; back += kLaneLength) {
    const std::size_t redone =
        settle(events.first(kSpan - back).last(kLaneLength), level, steps.subspan(back, kLaneLength));
    credit_ -= kRedoPenalty * static_cast<std::int64_t>(redone);
  }
}

/// Sets `steps` from the present column, until one is right already: so are then the rest. Returns how many
/// it set.
std::size_t Sweep::settle(WordView events, std::uint8_t level, std::span<Id> steps) {
  Id column = column_;
  std::size_t back = 0;
  for (; back < steps.size(); ++back) {
    const Columns::Found found = columns_.before(column, events[events.size() - 1 - back], level);
    if (steps[back] == found.step) break;
    steps[back] = found.step;
    column = found.column;
  }
  column_ = columns_.step(steps.back()).column;
  return back;
}

}  // namespace misstep
