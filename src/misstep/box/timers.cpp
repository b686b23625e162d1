#include "misstep/box/timers.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep::adapter {

std::optional<double> timer_seconds(std::string_view input) {
  constexpr std::string_view kOpening = "after(";
  const std::size_t close = input.find(')');
  if (!input.starts_with(kOpening) || close == std::string_view::npos) return std::nullopt;
  const std::string_view guard = trim(input.substr(close + 1));
  const auto delay = parse_delay(input.substr(kOpening.size(), close - kOpening.size()));
  if (!delay || !(guard.empty() || guard.starts_with('['))) return std::nullopt;
  return static_cast<double>(*delay) / 1000;
}

bool TimerClock::fired(double seconds, double awaited, double fired) {
  const bool too_early = fired - earliest_start_ < seconds / 2;
  // If we heard it late, the system's next timer has been running since this one was due.
  earliest_start_ = std::min(fired, std::max(earliest_start_ + seconds, awaited));
  return too_early;
}

}  // namespace misstep::adapter
