#pragma once

#include <string>
#include <string_view>

#include "misstep/base/budget.hpp"
#include "misstep/base/descriptor.hpp"

namespace misstep {

struct Address {
  std::string host;
  std::string port;

  /// Reads HOST:PORT or [IPV6]:PORT. Throws `UsageError`.
  [[nodiscard]] static Address parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

struct Connection {
  Descriptor socket;  ///< non-blocking, and without Nagle's delay; closed if the attempt failed
  std::string error;
};

/// Tries each address of the host once, for at most `seconds` each.
[[nodiscard]] Connection try_connect(const Address& address, double seconds, const Budget& budget);
/// Keeps trying for `seconds`. Throws `NoVerdict`.
[[nodiscard]] Descriptor connect_to(const Address& address, double seconds, const Budget& budget);

/// A TCP port on 127.0.0.1 that nothing uses now, and that this process has not been given before.
[[nodiscard]] int free_port();

/// Waits until `descriptor` has one of `poll`'s `events`, or returns false at `deadline`, a time by `now`.
/// Throws `OutOfBudget`.
[[nodiscard]] bool wait_for(int descriptor, short events, double deadline, const Budget& budget);

}  // namespace misstep
