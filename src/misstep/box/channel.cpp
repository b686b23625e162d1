#include "misstep/box/channel.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/box.hpp"
#include "misstep/box/network.hpp"

namespace misstep {
namespace {

/// How often a waiting channel looks whether its program still runs.
constexpr double kTickSeconds = 0.05;

/// A peer whose last reply came within this time is awaited awake, since waking up would take as long again.
constexpr double kQuickSeconds = 60e-6;

/// Replaces the ends of `pipe` by those of a pseudo-terminal that passes every byte unchanged.
void make_terminal(Pipe& pipe) {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  pipe.read = Descriptor(posix_openpt(kFlags));
  const bool opened = pipe.read && unlockpt(pipe.read.get()) == 0;
  pipe.write = Descriptor(opened ? ioctl(pipe.read.get(), TIOCGPTPEER, kFlags) : -1);
  if (!pipe.write) throw NoVerdict("cannot open a pseudo-terminal: " + system_message(errno));
  termios mode{};
  tcgetattr(pipe.write.get(), &mode);
  cfmakeraw(&mode);
  tcsetattr(pipe.write.get(), TCSANOW, &mode);
}

/// Asks a program not to decorate what it writes to a terminal, unless its own settings say otherwise.
void ask_for_plain_text(std::vector<std::string>& environment) {
  for (const std::string_view setting : {"TERM=dumb", "NO_COLOR=1", "PAGER=cat"}) {
    const std::string_view name = setting.substr(0, setting.find('=') + 1);
    const auto sets_it = [name](const std::string& other) { return other.starts_with(name); };
    if (std::none_of(environment.begin(), environment.end(), sets_it)) environment.emplace_back(setting);
  }
}

}  // namespace

Channel::Channel(Program program, Through through, int errors, const ReplyLimits& limits,
                 const Budget& budget)
    : limits_(limits), budget_(budget) {
  Pipe in, out;
  if (through == Through::kTerminal) make_terminal(out);
  ask_for_plain_text(program.environment);
  const Streams streams{in.read.get(), out.write.get(), errors == kMerged ? out.write.get() : errors};
  process_ = std::make_unique<Process>(program, streams);
  to_ = std::move(in.write);
  from_ = std::move(out.read);
  set_nonblocking(to_.get());
  set_nonblocking(from_.get());
}

Channel::Channel(Descriptor socket, const ReplyLimits& limits, const Budget& budget)
    : limits_(limits), budget_(budget), from_(std::move(socket)) {}

void Channel::send(std::string_view bytes) {
  constexpr double kPauseSeconds = 0.005;
  const int target = process_ ? to_.get() : from_.get();
  double deadline = Budget::kForever;
  while (!bytes.empty()) {
    const ssize_t sent = process_ ? ::write(target, bytes.data(), bytes.size())
                                  : ::send(target, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
      continue;
    }
    if (errno != EAGAIN && errno != EINTR) {
      if (process_) refused_ += bytes.size();
      return;
    }
    deadline = std::min(deadline, now() + limits_.start_seconds);
    // The peer may be waiting for us to take its replies.
    while (!wait_for(target, POLLOUT, now() + kPauseSeconds, budget_)) {
      if (receive(0) == Got::kEnd || now() > deadline) return;
    }
  }
}

Channel::Got Channel::receive(double deadline) {
  while (!ended_) {
    if (!process_) {
      // A server that replies in two writes would otherwise wait 40 ms for our acknowledgement.
      const int on = 1;
      setsockopt(from_.get(), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
    }
    // A quick peer has answered already, which saves the wait.
    if (const Got got = read_some(); got != Got::kNothing) return got;
    const double start = now();
    if (start >= deadline) return Got::kNothing;
    if (const Got got = wait_awake(start); got != Got::kNothing) return got;
    const double asleep = now();
    const bool ready = wait_for(from_.get(), POLLIN, std::min(deadline, start + kTickSeconds), budget_);
    is_quick_ = now() < asleep + kQuickSeconds;
    if (!ready && process_ && process_->wait(0)) {  // a child of its own keeps the output open
      return read_some() == Got::kBytes ? Got::kBytes : end();
    }
  }
  return Got::kEnd;
}

Channel::Got Channel::wait_awake(double start) {
  for (double at = start; is_quick_ && at >= crowded_until_ && at < start + kQuickSeconds;) {
    sched_yield();
    at = now();
    // Another program took the core, so staying awake costs more than it saves.
    if (at > start + 10 * kQuickSeconds) crowded_until_ = at + 100 * (at - start);
    if (const Got got = read_some(); got != Got::kNothing) return got;
  }
  return Got::kNothing;
}

Channel::Got Channel::read_some() {
  std::array<char, 1 << 14> buffer;
  const ssize_t got = ::read(from_.get(), buffer.data(), buffer.size());
  if (got < 0 && (errno == EAGAIN || errno == EINTR)) return Got::kNothing;
  if (got <= 0) return end();
  pending_.append(buffer.data(), static_cast<std::size_t>(got));
  if (pending_.size() > limits_.reply_bytes) {
    throw NoVerdict(fmt::format("a reply is longer than the limit of {} bytes (--max-reply); it starts {}",
                                grouped(limits_.reply_bytes), excerpt(pending_)));
  }
  return Got::kBytes;
}

Channel::Got Channel::end() {
  if (process_ && !ended_) exit_ = process_->wait(limits_.reply_seconds, budget_);
  if (!exit_) budget_.check();
  ended_ = true;
  return Got::kEnd;
}

void Channel::stop_sending() {
  if (!process_) shutdown(from_.get(), SHUT_WR);
  to_.close();
}

std::size_t Channel::unread() const {
  int count = 0;
  if (to_) ioctl(to_.get(), FIONREAD, &count);
  return static_cast<std::size_t>(count) + refused_;
}

void Channel::wait_until_read(std::size_t sent, double seconds) {
  constexpr double kPauseSeconds = 0.01;
  const double deadline = now() + seconds;
  while (sent > 0 && unread() >= sent && now() < deadline &&
         receive(now() + kPauseSeconds) == Got::kNothing) {
  }
}

std::string_view Channel::ending() const { return exit_ && !exit_->ok() ? Box::kCrash : Box::kClosed; }

}  // namespace misstep
