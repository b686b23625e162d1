#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "misstep/box/channel.hpp"

namespace misstep {

/// A line for a line, over one channel. Throws `NoVerdict` when it sees that the peer does not keep to that.
class LineSession {
 public:
  enum class Heard { kLine, kEnd, kNothing };

  LineSession(Channel channel, std::uint32_t banner_lines, const ReplyLimits& limits);

  /// Sends `line`, which ends in a line feed and outlives the session, and waits `seconds` for the reply. For
  /// the first line, that time counts from when a program reads it.
  Heard ask(std::string_view line, double seconds);
  /// The last line heard.
  [[nodiscard]] const std::string& reply() const { return reply_; }

  /// Listens for `seconds` after the peer has read everything, and throws if it says more.
  void expect_no_more(double seconds);
  /// Ends the peer's input, and returns what it says within `seconds`.
  [[nodiscard]] std::string last_words(double seconds);

  [[nodiscard]] bool is_new() const { return asked_.empty(); }
  [[nodiscard]] bool has_replied() const { return has_replied_; }
  [[nodiscard]] bool was_silent() const { return was_silent_; }
  /// Whether a program has read nothing of the last line sent.
  [[nodiscard]] bool input_is_unread() const { return !is_new() && channel_.unread() >= asked_.size(); }
  [[nodiscard]] const Channel& channel() const { return channel_; }

 private:
  Heard hear(double deadline);
  [[noreturn]] void refuse_extra(std::string_view extra) const;

  Channel channel_;
  std::uint32_t banner_lines_;
  ReplyLimits limits_;
  std::string_view asked_;
  std::string reply_;
  bool has_replied_ = false;
  bool was_silent_ = false;
};

}  // namespace misstep
