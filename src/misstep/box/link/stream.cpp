#include "misstep/box/link/stream.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace misstep::adapter {

StreamLink::StreamLink(Kind kind, Descriptor from, Descriptor to)
    : kind_(kind), from_(std::move(from)), to_(std::move(to)), is_duplex_(!to_) {}

void StreamLink::send(const Request& request) {
  backlog_ += request.bytes.value_or("");
  flush();
}

void StreamLink::flush() {
  while (!backlog_.empty()) {
    const ssize_t sent = kind_ == Kind::kSocket
                             ? ::send(target(), backlog_.data(), backlog_.size(), MSG_NOSIGNAL)
                             : ::write(target(), backlog_.data(), backlog_.size());
    if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (sent < 0) refused_ += backlog_.size();
    backlog_.erase(0, sent < 0 ? std::string::npos : static_cast<std::size_t>(sent));
  }
  if (!std::exchange(stopping_, false)) return;
  if (kind_ == Kind::kSocket) shutdown(target(), SHUT_WR);
  to_.close();
}

Link::Got StreamLink::read(Inbox& inbox) {
  flush();
  std::array<char, 1 << 14> buffer;
  const ssize_t got = ::read(from_.get(), buffer.data(), buffer.size());
  if (got < 0 && (errno == EAGAIN || errno == EINTR)) return Got::kNothing;
  if (got <= 0) return Got::kEnd;
  inbox.bytes.append(buffer.data(), static_cast<std::size_t>(got));
  return Got::kData;
}

bool StreamLink::stop_sending() {
  stopping_ = true;
  flush();
  return kind_ == Kind::kSocket || !is_duplex_;
}

pollfd StreamLink::watched() const {
  if (backlog_.empty()) return {from_.get(), POLLIN, 0};
  return {target(), static_cast<short>(is_duplex_ ? POLLIN | POLLOUT : POLLOUT), 0};
}

}  // namespace misstep::adapter
