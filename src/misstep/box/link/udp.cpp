#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {
namespace {

class UdpLink final : public Link {
 public:
  UdpLink(Descriptor socket, std::string peer) : socket_(std::move(socket)), peer_(std::move(peer)) {}

  void send(const Request& request) override {
    const std::string bytes = request.bytes.value_or("");
    ++sent_;
    if (::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) >= 0) return;
    is_refused_ = errno == ECONNREFUSED;
    if (!is_refused_) fail();
  }

  Got read(Inbox& inbox) override {
    if (is_refused_) return Got::kEnd;
    std::array<char, 1 << 16> buffer;
    const ssize_t got = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (got < 0 && (errno == EAGAIN || errno == EINTR)) return Got::kNothing;
    // The peer's machine says that nothing has the port: the server has gone, or was never there.
    if (got < 0 && errno == ECONNREFUSED && sent_ > 1) return Got::kEnd;
    if (got < 0) fail();
    inbox.frames.push_back({std::string(buffer.data(), static_cast<std::size_t>(got))});
    return Got::kData;
  }

  [[nodiscard]] pollfd watched() const override { return {socket_.get(), POLLIN, 0}; }

 private:
  [[noreturn]] void fail() const {
    throw NoVerdict(fmt::format("cannot send a datagram to {}: {}", peer_, system_message(errno)));
  }

  Descriptor socket_;
  std::string peer_;
  std::size_t sent_ = 0;
  bool is_refused_ = false;
};

}  // namespace

std::unique_ptr<Link> open_udp(const Address& address, const Budget& budget) {
  const auto attempt = [&] { return try_connect(address, SOCK_DGRAM, 0, budget); };
  return std::make_unique<UdpLink>(
      with_new_port([&] { return keep_trying(attempt, address.text(), 0, budget); }), address.text());
}

}  // namespace misstep::adapter
