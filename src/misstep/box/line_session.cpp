#include "misstep/box/line_session.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/adapter/reply.hpp"

namespace misstep {
namespace {

using Got = Channel::Got;

/// Removes the colours (ECMA-48's SGR and EL) that some programs add when they write to a terminal.
void strip_colours(std::string& text) {
  for (std::size_t at = 0; (at = text.find("\033[", at)) != std::string::npos;) {
    const std::size_t last = text.find_first_not_of("0123456789;", at + 2);
    if (last == std::string::npos || (text[last] != 'm' && text[last] != 'K')) return;
    text.erase(at, last + 1 - at);
  }
}

}  // namespace

LineSession::LineSession(Channel channel, std::uint32_t banner_lines, const ReplyLimits& limits)
    : channel_(std::move(channel)), banner_lines_(banner_lines), limits_(limits) {}

LineSession::Heard LineSession::ask(std::string_view line, double seconds) {
  const bool first = is_new();
  asked_ = line;
  channel_.send(line);
  if (first) channel_.wait_until_read(asked_.size(), limits_.start_seconds);
  const bool mute = first && input_is_unread() && channel_.pending().empty();
  const double deadline = mute && banner_lines_ == 0 ? 0 : now() + seconds;
  Heard heard = hear(deadline);
  for (; heard == Heard::kLine && banner_lines_ > 0; --banner_lines_) heard = hear(deadline);

  if (heard == Heard::kLine) {
    if (!channel_.pending().empty()) refuse_extra(channel_.pending());
    if (first && input_is_unread() && !channel_.ended()) {
      // A program that ends at once has printed a complaint, not a banner.
      if (channel_.receive(now() + limits_.reply_seconds) == Got::kEnd && input_is_unread())
        return Heard::kEnd;
      refuse_extra(channel_.pending());
    }
    has_replied_ = true;
  } else if (heard == Heard::kNothing) {
    was_silent_ = true;
    if (!channel_.pending().empty()) {
      throw NoVerdict(
          fmt::format("the system answered {} with {} and no line break. Each reply must be a whole "
                      "line; an adapter file can describe prompts and other endings",
                      excerpt(trim(line)), excerpt(channel_.pending())));
    }
  }
  return heard;
}

LineSession::Heard LineSession::hear(double deadline) {
  std::size_t searched = 0;
  std::size_t end = 0;
  while ((end = channel_.pending().find('\n', searched)) == std::string_view::npos) {
    searched = channel_.pending().size();
    const Got got = channel_.receive(deadline);
    if (got != Got::kBytes) return got == Got::kEnd ? Heard::kEnd : Heard::kNothing;
  }
  reply_ = trim(channel_.pending().substr(0, end));
  channel_.consume(end + 1);
  if (reply_.find('\033') != std::string::npos) {
    strip_colours(reply_);
    reply_ = std::string(trim(reply_));
  }
  if (!simdjson::validate_utf8(reply_)) reply_ = adapter::as_name(reply_);
  return Heard::kLine;
}

void LineSession::expect_no_more(double seconds) {
  if (seconds > 0) channel_.wait_until_read(asked_.size(), limits_.reply_seconds);
  if (channel_.ended()) return;
  if (channel_.pending().empty()) channel_.receive(now() + seconds);
  if (!channel_.pending().empty()) refuse_extra(channel_.pending());
}

std::string LineSession::last_words(double seconds) {
  channel_.stop_sending();
  const double deadline = now() + seconds;
  while (banner_lines_ > 0 && hear(deadline) == Heard::kLine) --banner_lines_;
  while (channel_.receive(deadline) == Got::kBytes && now() < deadline) {
  }
  return std::string(channel_.pending());
}

void LineSession::refuse_extra(std::string_view extra) const {
  if (was_silent_) {
    throw NoVerdict(
        fmt::format("the reply {} came after the wait for it was over: the system needs more than {} s "
                    "(--reply-timeout), or holds its output in a buffer",
                    excerpt(reply_), limits_.reply_seconds));
  }
  throw NoVerdict(fmt::format(
      "the system wrote more than one line for each input, so its replies cannot be paired with inputs: "
      "around {} "
      "came {}{}. Skip a banner with --banner LINES, write logs to standard error, or describe longer "
      "replies in an "
      "adapter file",
      excerpt(trim(asked_)), excerpt(reply_), extra.empty() ? " unasked" : ", then " + excerpt(extra)));
}

}  // namespace misstep
