#include "misstep/box/network.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <re2/re2.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <bitset>
#include <cerrno>
#include <fstream>
#include <memory>
#include <mutex>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr int kLastPort = 65535;

/// Returns an `errno`, or 0.
int connect_socket(int socket, const addrinfo& target, double seconds, const Budget& budget) {
  constexpr int kTickMilliseconds = 50;
  if (connect(socket, target.ai_addr, target.ai_addrlen) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  pollfd watched{socket, POLLOUT, 0};
  for (const double deadline = now() + seconds; poll(&watched, 1, kTickMilliseconds) <= 0; budget.check()) {
    if (now() > deadline) return ETIMEDOUT;
  }
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

int local_port(const Descriptor& socket) {
  sockaddr_in6 address{};  // the port has the same place in IPv4's
  socklen_t size = sizeof address;
  getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

Descriptor bound_to_any_port() {
  Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw NoVerdict("cannot find a free port: " + system_message(errno));
  return probe;
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const std::int64_t port = colon == text.npos ? 0 : parse_integer(text.substr(colon + 1)).value_or(0);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty() || host.find('/') != host.npos || port < 1 || port > kLastPort) return std::nullopt;
  return Address{std::string(host), std::to_string(port)};
}

std::string Address::text() const {
  return printable(host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + port;
}

bool Address::is_loopback() const {
  static const RE2 kLoopback(R"((?i)(?:.*\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|::1|::ffff:127\.[\d.]+)");
  return RE2::FullMatch(host, kLoopback);
}

std::optional<Url> Url::parse(const std::string& text, bool secure) {
  Url url{.text = text, .scheme = lower(text.substr(0, text.find("://")))};
  const std::string rest = text.substr(url.scheme.size());
  if (secure && !url.is_secure()) url.text = (url.scheme += 's') + rest;
  // WebSocket has HTTP's syntax and ports (RFC 6455, section 3), and libcurl may not know its schemes.
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  curl_url_set(parsed.get(), CURLUPART_URL, ((url.is_secure() ? "https" : "http") + rest).c_str(), 0);
  const auto part = [&parsed](CURLUPart which) {
    char* found = nullptr;
    curl_url_get(parsed.get(), which, &found, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, void (*)(void*)> owned(found, curl_free);
    return std::string(found != nullptr ? found : "");
  };
  const std::optional<Address> address = Address::parse(part(CURLUPART_HOST) + ":" + part(CURLUPART_PORT));
  if (!address) return std::nullopt;
  const std::string query = part(CURLUPART_QUERY);
  url.address = *address;
  url.target = part(CURLUPART_PATH) + (query.empty() ? "" : "?" + query);
  return url;
}

ConnectAttempt try_connect(const Address& address, int type, double seconds, const Budget& budget) {
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_family = AF_UNSPEC, .ai_socktype = type};
  addrinfo* found = nullptr;
  if (const int code = getaddrinfo(address.host.c_str(), address.port.c_str(), &wanted, &found)) {
    return {.error = gai_strerror(code)};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> targets(found, freeaddrinfo);
  int error = 0;
  for (const addrinfo* target = found; target != nullptr; target = target->ai_next) {
    Descriptor opened(socket(target->ai_family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    error = opened ? connect_socket(opened.get(), *target, seconds, budget) : errno;
    if (error == 0) return {.socket = std::move(opened)};
  }
  return {.error = system_message(error)};
}

ConnectAttempt try_connect_unix(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path) return {.error = system_message(ENAMETOOLONG)};
  path.copy(address.sun_path, path.size());
  Descriptor opened(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!opened || connect(opened.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return {.error = system_message(errno)};
  return {.socket = std::move(opened)};
}

Descriptor keep_trying(const std::function<ConnectAttempt()>& attempt, const std::string& peer,
                       double seconds, const Budget& budget) {
  constexpr useconds_t kPause = 20'000;
  for (const double deadline = now() + seconds;; usleep(kPause)) {
    ConnectAttempt made = attempt();
    if (made.socket) return std::move(made.socket);
    budget.check();
    if (now() >= deadline) throw NoVerdict(fmt::format("cannot connect to {}: {}", peer, made.error));
  }
}

std::vector<std::string> listeners(const std::string& port, int type) {
  constexpr std::size_t kLocal = 1, kState = 3, kInode = 9;  // columns, as in proc(5)
  const std::string table = type == SOCK_STREAM ? "/proc/net/tcp" : "/proc/net/udp";
  const std::string_view waiting = type == SOCK_STREAM ? "0A" : "07";
  const std::string ending = fmt::format(":{:04X}", parse_integer(port).value_or(0));
  std::vector<std::string> inodes;
  for (const std::string& path : {table, table + "6"}) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      const std::vector<std::string_view> row = split_words(line);
      if (row.size() > kInode && row[kLocal].ends_with(ending) && row[kState] == waiting)
        inodes.emplace_back(row[kInode]);
    }
  }
  return inodes;
}

Descriptor with_new_port(const std::function<Descriptor()>& open) {
  constexpr int kTries = 100;
  static std::mutex mutex;
  static std::bitset<kLastPort + 1> had;
  for (int tries = 1;; ++tries) {
    Descriptor socket = open();
    const int port = local_port(socket);
    const std::lock_guard lock(mutex);
    if (tries == kTries) had.reset();
    if (had[port]) continue;
    had[port] = true;
    return socket;
  }
}

int free_port() { return local_port(with_new_port(bound_to_any_port)); }

}  // namespace misstep
