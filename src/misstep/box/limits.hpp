#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

namespace misstep {

/// How much patience a system under test gets.
struct ReplyLimits {
  double reply_seconds = 2;   ///< no reply in this time is `Box::kSilence`
  double start_seconds = 10;  ///< for a program to read its first input, or a server to accept a connection
  std::size_t reply_bytes = std::size_t{1} << 20;
};

/// How long to wait for the first reply after a start, which a wrapper or a cold cache may hold up.
class StartPatience {
 public:
  [[nodiscard]] double seconds(const ReplyLimits& limits) const {
    return slowest_ ? limits.reply_seconds + 3 * *slowest_
                    : std::max(limits.reply_seconds, limits.start_seconds);
  }
  /// Records how long a first reply took; 0 if none came.
  void saw(double seconds) { slowest_ = std::max(slowest(), seconds); }
  [[nodiscard]] double slowest() const { return slowest_.value_or(0); }

 private:
  std::optional<double> slowest_;
};

}  // namespace misstep
