#pragma once

#include <poll.h>

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "misstep/base/process.hpp"

namespace misstep::adapter {

/// Values by name.
using Bindings = std::map<std::string, std::string, std::less<>>;

/// One message, as it is sent.
struct Request {
  std::optional<std::string> bytes;  ///< an HTTP request may have no body
  bool is_text = false;              ///< WebSocket tells text from bytes
  std::string method;                ///< HTTP only, like the rest
  std::string path;
  Bindings headers;
};

/// One piece of a stream, one datagram, one WebSocket message or one HTTP response.
struct Frame {
  std::string body;
  std::string status;  ///< HTTP only
  Bindings headers;    ///< HTTP only: by name in lower case, with repeated ones joined by commas
};

/// What a link has received. A stream adds to `bytes`, and any other link to `frames`.
struct Inbox {
  std::string bytes;
  std::deque<Frame> frames;

  [[nodiscard]] bool empty() const { return bytes.empty() && frames.empty(); }
};

/// One connection to a system, or one run of a program. A link only moves data: `Conversation` decides how
/// long to wait, and what it means if nothing comes. Methods throw `NoVerdict`.
class Link {
 public:
  enum class Got {
    kNothing,
    kData,
    kEnd,      ///< the peer has gone
    kDropped,  ///< the peer gave up on the last request, but may take another
  };

  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  /// Does not block: `read` sends what is left. A peer that has gone is no error here, since `read` shows it.
  virtual void send(const Request& request) = 0;
  /// Does not block.
  virtual Got read(Inbox& inbox) = 0;
  /// Tells the peer that nothing more will come. Returns whether it can still answer.
  virtual bool stop_sending() { return false; }

  /// What to `poll` for, once `read` has got nothing.
  [[nodiscard]] virtual pollfd watched() const { return {-1, 0, 0}; }
  /// Sleeps until `read` is worth calling, for at most `milliseconds`.
  virtual void wait(int milliseconds);

  /// How many of the bytes sent a program has yet to read. Always 0 for a server.
  [[nodiscard]] virtual std::size_t unread() const { return 0; }
  /// Null for a server.
  [[nodiscard]] virtual const Process* process() const { return nullptr; }
  /// How a program ended, once `read` has got its end.
  [[nodiscard]] virtual std::optional<Exit> exit() const { return std::nullopt; }
};

/// How long to sleep on the way to `deadline`, a time by `now`. It is short, so that a budget is noticed.
[[nodiscard]] int milliseconds_towards(double deadline);

/// Reads from `link` until it gets something, or until `deadline`. Throws `OutOfBudget`.
Link::Got receive(Link& link, Inbox& inbox, double deadline, const Budget& budget);

}  // namespace misstep::adapter
