#pragma once

#include <optional>
#include <string_view>

namespace misstep::adapter {

/// What the output of a real timer ends in if it fired before half its time, and what it is if twice its time
/// has passed.
inline constexpr std::string_view kTooEarly = "TOO_EARLY";
inline constexpr std::string_view kNotFired = "NOT_FIRED";
inline constexpr std::string_view kNoAction = "-";

/// The seconds of an input such as `after(400ms)` or `after(5s) [armed]`; nothing for any other.
[[nodiscard]] std::optional<double> timer_seconds(std::string_view input);

/// Judges when real timers fire. A box cannot know which input started a timer, only that none before the
/// last firing did: a chart names a timer by the time that it has left by then. Each bound is taken from the
/// start that favours the system.
class TimerClock {
 public:
  /// The system has been reset, or has given its first sign of life.
  void start(double time) { earliest_start_ = time; }

  /// Whether a timer of `seconds` that was awaited from `awaited` and fired at `fired` was too early. The
  /// next timer counts from this one.
  bool fired(double seconds, double awaited, double fired);

 private:
  double earliest_start_ = 0;
};

}  // namespace misstep::adapter
