#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "misstep/base/process.hpp"
#include "misstep/box/limits.hpp"

namespace misstep {

/// Bytes to and from one run of a program, or over one connection. Every wait has a deadline, a time by
/// `now`, and throws `OutOfBudget` when the budget is spent.
class Channel {
 public:
  /// What a program's standard output is. C, Python, Perl and others hold back what they write to a pipe, and
  /// send each line to a terminal at once; but a pipe is nearly twice as quick.
  enum class Through { kTerminal, kPipe };
  enum class Got { kBytes, kEnd, kNothing };
  /// For `errors`: standard error joins standard output.
  static constexpr int kMerged = -2;

  /// Starts `program`, with the descriptor `errors` as its standard error. It is killed with the channel.
  Channel(Program program, Through through, int errors, const ReplyLimits& limits, const Budget& budget);
  Channel(Descriptor socket, const ReplyLimits& limits, const Budget& budget);

  /// A peer that has gone, or does not read in time, is no error here: `receive` shows it.
  void send(std::string_view bytes);
  /// Adds to `pending`. Throws `NoVerdict` if that grows beyond the limit for a reply.
  Got receive(double deadline);
  /// What was received and not yet consumed.
  [[nodiscard]] std::string_view pending() const { return pending_; }
  void consume(std::size_t count) { pending_.erase(0, count); }

  /// Gives the peer an end of file.
  void stop_sending();
  /// How many of the bytes sent a program has yet to read. Always 0 for a server.
  [[nodiscard]] std::size_t unread() const;
  /// Waits up to `seconds` for a program to start reading the last `sent` bytes. Stops if it speaks or ends.
  void wait_until_read(std::size_t sent, double seconds);
  [[nodiscard]] bool ended() const { return ended_; }
  /// How the program ended; nothing for a server, or while it runs.
  [[nodiscard]] const std::optional<Exit>& exit() const { return exit_; }
  /// The output for a channel that has ended: `Box::kCrash` for a program that failed, else `Box::kClosed`.
  [[nodiscard]] std::string_view ending() const;

 private:
  /// Polls for a moment after `start`, if the peer tends to answer sooner than a sleeper would wake.
  Got wait_awake(double start);
  Got read_some();
  Got end();

  ReplyLimits limits_;
  Budget budget_;
  Descriptor from_;
  Descriptor to_;  // for a program; a socket sends through `from_`
  std::unique_ptr<Process> process_;
  std::string pending_;
  std::size_t refused_ = 0;  // bytes sent after the program had closed its input
  bool ended_ = false;
  bool is_quick_ = false;
  double crowded_until_ = 0;
  std::optional<Exit> exit_;
};

}  // namespace misstep
