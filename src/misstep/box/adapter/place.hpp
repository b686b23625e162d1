#pragma once

#include <cstddef>
#include <string>

#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/network.hpp"

namespace misstep::adapter {

/// Where one copy of a system is reached.
struct Place {
  std::string path;  ///< of a Unix socket or a serial line
  Address address;   ///< otherwise; for a program, the port that its server is given
  Url url;           ///< of WebSocket or HTTP

  [[nodiscard]] std::string text() const;
};

/// Throws `InputError` if the adapter's address is malformed.
[[nodiscard]] Place place_of(const Adapter& adapter, std::size_t copy, const Bindings& values);

}  // namespace misstep::adapter
