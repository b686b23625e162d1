#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace misstep::adapter {

struct ReplyLimits {
  double reply_seconds = 2;   ///< no reply in this time is `Box::kSilence`
  double start_seconds = 10;  ///< for a program to read its first input, or a server to accept a connection
  std::size_t reply_bytes = std::size_t{1} << 20;
};

/// The complaint about a reply of more than `most` bytes.
[[nodiscard]] std::string too_long(std::size_t most);

/// How long one copy of a system is waited for. It grows when a reply turns out to have been late.
class Patience {
 public:
  enum class Wait : std::uint8_t {
    kReply,    ///< for a reply that is due
    kTimeout,  ///< for one that may not come, by a message's own `timeout`
    kEmpty,    ///< for the start of one that `silence` ends
    kQuiet,    ///< for more of such a reply, on any connection
  };
  /// When an input first goes unanswered, it gets this many times its wait to show that it was only late.
  static constexpr double kLookFactor = 5;

  explicit Patience(double reply_seconds) : reply_seconds_(reply_seconds) {}

  /// `asked`, or more after a late reply.
  [[nodiscard]] double seconds(Wait wait, double asked) const { return std::max(asked, least_[index(wait)]); }
  void was_late(Wait wait, double took) { least_[index(wait)] = seconds(wait, 2 * took); }

  /// The wait for the first reply of a connection, which a wrapper or a cold cache may hold up.
  [[nodiscard]] double first_reply(double start_seconds) const;
  /// The part of that which is for starting.
  [[nodiscard]] double start_up(double start_seconds) const {
    return slowest_first_ ? 3 * *slowest_first_ : start_seconds;
  }
  /// Records how long a first reply took; 0 if none came.
  void saw_first_reply(double took) { slowest_first_ = std::max(slowest_first_.value_or(0), took); }

  /// How much longer to listen after `waited` seconds without a reply to `input`. That is 0 once it has been
  /// silent before, since silence may be the system's usual answer.
  [[nodiscard]] double first_look(Wait wait, const std::string& input, double asked, double waited);
  /// The same at the end of a query that had such a silence.
  [[nodiscard]] double last_look(double waited, bool foreseen);

 private:
  static constexpr std::size_t index(Wait wait) { return static_cast<std::size_t>(wait); }

  double reply_seconds_;
  std::array<double, 4> least_{};
  std::optional<double> slowest_first_;
  std::set<std::pair<Wait, std::string>> looked_at_;
  int long_looks_ = 0;
};

}  // namespace misstep::adapter
