#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/connection.hpp"
#include "misstep/box/launcher.hpp"

namespace misstep::adapter {

/// Messages and their replies over an adapter's connections, whatever the transport. This is the one place
/// that decides when a system has started, where a reply ends, and whether one is missing or late.
///
/// What would pair replies with the wrong messages throws: `LateReply` if a wait had run out before it, after
/// making `Patience` grow, and otherwise `NoVerdict`.
class Conversation {
 public:
  /// All must outlive it. With `has_timers`, the system may speak at any time.
  Conversation(const Adapter& adapter, Launcher& launcher, Patience& patience, const Secrets& secrets,
               bool has_timers, const Budget& budget);

  /// Opens `connection` if it is not open, and returns the frames of its greeting.
  std::vector<Frame> open(std::size_t connection, const Bindings& values);
  /// The message's connection must have been opened.
  Reply exchange(const Message& message, const Bindings& values);
  /// Waits for the system to speak unasked or to end, until `deadline`. The next `exchange` gets what it
  /// said.
  bool speaks_by(double deadline);

  /// Listens for `seconds`, and throws if the system says more.
  void expect_no_more(double seconds);
  /// The same for as long as `Box::settle` asks, if a wait has run out.
  void settle(bool foreseen);
  /// The same for as long as is right before a failure is reported.
  void settle_for_good();
  /// Ends a program's input, and returns what it says within `seconds`.
  [[nodiscard]] std::string last_words(double seconds);

  /// Whether every connection is open and holds nothing, so that a new run can use them.
  [[nodiscard]] bool is_ready();
  /// Whether a message on `connection` would still reach the system.
  [[nodiscard]] bool can_be_asked(std::size_t connection) const;
  /// From here on, no reply is missed or overdue.
  void forget_doubts();
  [[nodiscard]] std::vector<pid_t> processes() const;
  /// Whether a reply that was due did not come in time. The system may then hang for good.
  [[nodiscard]] bool missed_a_reply() const { return missed_a_reply_; }
  /// Whether such a reply did not come in its `Patience::first_look` either.
  [[nodiscard]] bool looked_in_vain() const { return looked_in_vain_; }
  /// Sentences on how a program or a connection ended, and on a missed reply.
  [[nodiscard]] std::string remarks() const;

 private:
  using Wait = Patience::Wait;

  /// The last wait that ran out.
  struct Doubt {
    Wait wait = Wait::kReply;
    double since = 0;
    double waited = 0;
    bool is_of_last_message = true;
  };

  void send(Connection& own, const Message& message, const Bindings& values);
  bool is_read_within(Connection& connection, double seconds);
  void await_start(Connection& own);

  void hear_due_reply(Connection& own, const Message& message, const std::string& input, Heard& heard);
  void hear_until_quiet(const Connection& own, const Message& message, const std::string& input);
  void hear_others(Connection& own, const ReplyShape& shape, const Bindings& values, Reply& reply);
  bool read_reply(Connection& connection, const ReplyShape& shape, double seconds, Heard& heard);
  void gather(double first, double gap);
  void close(Connection& own, const Message& message, Heard& heard);
  void start_tls(Connection& own, const Bindings& values, Heard& heard);

  void ran_out(Wait wait, double since);
  void look(std::span<Connection> among, double seconds);
  void refuse_extra();
  [[noreturn]] void throw_late(std::span<const Connection> among);
  [[nodiscard]] std::string quoted(std::span<const Connection> among) const;

  const Adapter& adapter_;
  Launcher& launcher_;
  Patience& patience_;
  const Secrets& secrets_;
  bool has_timers_;
  Budget budget_;
  Listener listener_;
  std::vector<Connection> connections_;

  std::size_t last_on_ = 0;
  std::string last_sent_;
  std::string tls_failure_;
  std::optional<Doubt> doubt_;
  bool is_awaited_ = false;  // what the inboxes hold
  bool missed_a_reply_ = false;
  bool looked_in_vain_ = false;
};

}  // namespace misstep::adapter
