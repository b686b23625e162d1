#include "misstep/box/network.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <cmath>
#include <memory>
#include <mutex>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr int kLastPort = 65535;

/// Returns an `errno`, or 0.
int connect_socket(int socket, const addrinfo& target, double seconds, const Budget& budget) {
  if (connect(socket, target.ai_addr, target.ai_addrlen) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  if (!wait_for(socket, POLLOUT, now() + seconds, budget)) return ETIMEDOUT;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

int port_from_kernel() {
  const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(probe.get(), generic, size) != 0 || getsockname(probe.get(), generic, &size) != 0) {
    throw NoVerdict("cannot find a free port: " + system_message(errno));
  }
  return ntohs(address.sin_port);
}

}  // namespace

Address Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const std::int64_t port = colon == text.npos ? 0 : parse_integer(text.substr(colon + 1)).value_or(0);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty() || host.find('/') != host.npos || port < 1 || port > kLastPort) {
    throw UsageError(
        fmt::format("{} is not an address; write HOST:PORT, such as 127.0.0.1:6379", excerpt(text)));
  }
  return {std::string(host), std::to_string(port)};
}

std::string Address::text() const {
  return printable(host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + port;
}

bool wait_for(int descriptor, short events, double deadline, const Budget& budget) {
  constexpr double kTickSeconds = 0.05;
  for (;;) {
    const double left = std::clamp(deadline - now(), 0.0, kTickSeconds);
    pollfd watched{descriptor, events};
    const int ready = poll(&watched, 1, static_cast<int>(std::ceil(1000 * left)));
    if (ready > 0) return true;
    budget.check();
    if (ready == 0 && left == 0) return false;
  }
}

Connection try_connect(const Address& address, double seconds, const Budget& budget) {
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int code = getaddrinfo(address.host.c_str(), address.port.c_str(), &wanted, &found)) {
    return {.error = gai_strerror(code)};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> targets(found, freeaddrinfo);
  int error = 0;
  for (const addrinfo* target = found; target != nullptr; target = target->ai_next) {
    Descriptor opened(socket(target->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    error = opened ? connect_socket(opened.get(), *target, seconds, budget) : errno;
    if (error != 0) continue;
    const int on = 1;
    setsockopt(opened.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return {.socket = std::move(opened)};
  }
  return {.error = system_message(error)};
}

Descriptor connect_to(const Address& address, double seconds, const Budget& budget) {
  constexpr useconds_t kPause = 20'000;
  for (const double deadline = now() + seconds;; usleep(kPause)) {
    Connection connection = try_connect(address, seconds, budget);
    if (connection.socket) return std::move(connection.socket);
    budget.check();
    if (now() > deadline)
      throw NoVerdict(fmt::format("cannot connect to {}: {}", address.text(), connection.error));
  }
}

int free_port() {
  constexpr int kTries = 100;
  static std::mutex mutex;
  static std::bitset<kLastPort + 1> given;
  const std::lock_guard lock(mutex);
  int port = port_from_kernel();
  for (int i = 0; i < kTries && given[port]; ++i) port = port_from_kernel();
  given[port] = true;
  return port;
}

}  // namespace misstep
