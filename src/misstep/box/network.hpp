#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/base/descriptor.hpp"

namespace misstep {

struct Address {
  std::string host;
  std::string port;

  /// Reads HOST:PORT or [IPV6]:PORT.
  [[nodiscard]] static std::optional<Address> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_loopback() const;
};

/// A URL of HTTP or WebSocket.
struct Url {
  std::string text;
  std::string scheme;
  Address address;
  std::string target;  ///< the path and the query

  /// With `secure`, http and ws become https and wss.
  [[nodiscard]] static std::optional<Url> parse(const std::string& text, bool secure);
  [[nodiscard]] bool is_secure() const { return scheme == "https" || scheme == "wss"; }
};

struct ConnectAttempt {
  Descriptor socket;  ///< non-blocking; closed if the attempt failed
  std::string error;
};

/// Tries each address of the host once, for at most `seconds` each. `type` is `SOCK_STREAM` or `SOCK_DGRAM`.
[[nodiscard]] ConnectAttempt try_connect(const Address& address, int type, double seconds,
                                         const Budget& budget);
[[nodiscard]] ConnectAttempt try_connect_unix(const std::string& path);
/// Repeats `attempt` for `seconds`. Throws `NoVerdict`, which names `peer`.
[[nodiscard]] Descriptor keep_trying(const std::function<ConnectAttempt()>& attempt, const std::string& peer,
                                     double seconds, const Budget& budget);

/// The inodes of this machine's sockets that wait for peers on `port`. `type` is as above.
[[nodiscard]] std::vector<std::string> listeners(const std::string& port, int type);

/// Calls `open` until its socket has a local port that this process has not had lately.
[[nodiscard]] Descriptor with_new_port(const std::function<Descriptor()>& open);
/// A TCP port on 127.0.0.1 that nothing uses now, and that this process has not had lately.
[[nodiscard]] int free_port();

}  // namespace misstep
