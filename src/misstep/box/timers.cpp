#include "misstep/box/timers.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"

namespace misstep::adapter {

std::optional<double> timer_seconds(std::string_view input) {
  constexpr std::string_view kOpening = "after(";
  const std::size_t close = input.find(')');
  if (!input.starts_with(kOpening) || close == std::string_view::npos) return std::nullopt;
  const std::string_view guard = trim(input.substr(close + 1));
  const std::string_view time = input.substr(kOpening.size(), close - kOpening.size());
  const auto delay =
      time.ends_with('s') ? parse_integer(time.substr(0, time.find_first_of("ms"))) : std::nullopt;
  if (!delay || !(guard.empty() || guard.starts_with('['))) return std::nullopt;
  return static_cast<double>(*delay) / (time.ends_with("ms") ? 1000 : 1);
}

bool TimerClock::fired(double seconds, double awaited, double fired) {
  const bool too_early = fired - earliest_start_ < seconds / 2;
  // If we heard it late, the system's next timer has been running since this one was due.
  earliest_start_ = std::min(fired, std::max(earliest_start_ + seconds, awaited));
  return too_early;
}

}  // namespace misstep::adapter
