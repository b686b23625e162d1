#pragma once

#include <memory>
#include <string>

#include "misstep/base/budget.hpp"
#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/adapter/launcher.hpp"
#include "misstep/box/network.hpp"

namespace misstep::adapter {

/// One session with a system, from the greeting on: a run of a program, a connection, or a jar of cookies.
/// The adapter must outlive it. Methods throw `NoVerdict`.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// Sends `message`, and gives the system `seconds` to reply.
  virtual Reply exchange(const Message& message, const Bindings& values, double seconds) = 0;
  /// What the system said before the first message.
  [[nodiscard]] virtual Reply greeting() const { return {}; }
  /// Listens for `seconds`, and throws if the system says what no message asked for.
  virtual void expect_no_more(double /*seconds*/) {}
  [[nodiscard]] virtual bool ended() const { return false; }
  /// How a program ended.
  [[nodiscard]] virtual std::optional<Exit> exit() const { return std::nullopt; }
};

/// Starts the adapter's program or connects to its server, and reads the greeting.
[[nodiscard]] std::unique_ptr<Transport> open_stream(const Adapter& adapter, const Bindings& values,
                                                     Launcher& launcher, const Budget& budget);

[[nodiscard]] std::unique_ptr<Transport> open_http(const Adapter& adapter, const Bindings& values,
                                                   const Budget& budget);

/// Where the adapter's server listens. Throws `InputError` if `tcp` or `http` is malformed.
[[nodiscard]] Address tcp_address(const Adapter& adapter, const Bindings& values);
[[nodiscard]] Address http_address(const Adapter& adapter, const Bindings& values);

}  // namespace misstep::adapter
