#include "misstep/box/connection.hpp"

#include <sched.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "misstep/box/box.hpp"
#include "misstep/box/patience.hpp"

namespace misstep::adapter {
namespace {

/// A peer whose last reply came within this time is awaited awake, since waking up would take as long again.
constexpr double kQuickSeconds = 60e-6;

void sleep_on(std::span<Connection> among, int milliseconds) {
  if (among.size() == 1) return among[0].link->wait(milliseconds);
  std::vector<pollfd> watched;
  for (const Connection& connection : among) {
    if (connection.is_live()) watched.push_back(connection.link->watched());
  }
  poll(watched.data(), watched.size(), milliseconds);
}

}  // namespace

std::optional<Frame> Connection::take_frame(const Framing& framing) {
  std::optional<Frame> frame;
  if (!inbox.frames.empty()) {
    frame = std::move(inbox.frames.front());
    inbox.frames.pop_front();
  } else if (const std::size_t size = inbox.bytes.empty() ? 0 : frame_size(framing, inbox.bytes); size > 0) {
    frame = Frame{inbox.bytes.substr(0, size)};
    inbox.bytes.erase(0, size);
  }
  return frame;
}

bool Listener::receive(std::span<Connection> among, double deadline) {
  // A quick peer has answered already, which saves the wait.
  while (!read_each(among)) {
    const double start = now();
    if (start >= deadline || std::ranges::none_of(among, &Connection::is_live)) return false;
    if (wait_awake(among, start)) break;
    const double asleep = now();
    sleep_on(among, milliseconds_towards(deadline));
    is_quick_ = now() < asleep + kQuickSeconds;
    budget_.check();
  }
  return true;
}

bool Listener::wait_awake(std::span<Connection> among, double start) {
  for (double at = start; is_quick_ && at >= crowded_until_ && at < start + kQuickSeconds;) {
    sched_yield();
    at = now();
    // Another program took the core, so staying awake costs more than it saves.
    if (at > start + 10 * kQuickSeconds) crowded_until_ = at + 100 * (at - start);
    if (read_each(among)) return true;
  }
  return false;
}

bool Listener::read_each(std::span<Connection> among) const {
  bool some = false;
  for (Connection& connection : among) {
    if (!connection.is_live()) continue;
    Inbox& inbox = connection.inbox;
    const std::size_t bytes = inbox.bytes.size();
    const std::size_t frames = inbox.frames.size();
    const Link::Got got = connection.link->read(inbox);
    if (got == Link::Got::kNothing) continue;
    some = true;
    connection.received += inbox.bytes.size() - bytes;
    for (std::size_t at = frames; at < inbox.frames.size(); ++at)
      connection.received += std::max<std::size_t>(1, inbox.frames[at].body.size());
    if (connection.received > most_bytes_) throw NoVerdict(too_long(most_bytes_));
    if (got == Link::Got::kData) continue;
    const std::optional<Exit> exit = connection.link->exit();
    connection.ending = exit && !exit->ok() ? Box::kCrash : Box::kClosed;
    connection.is_dropped = got == Link::Got::kDropped;
  }
  return some;
}

}  // namespace misstep::adapter
