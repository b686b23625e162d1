#include "misstep/box/adapter/place.hpp"

#include <filesystem>

#include "misstep/base/text.hpp"

namespace misstep::adapter {

std::string Place::text() const { return path.empty() ? address.text() : printable(path); }

// The messages quote no address, since one may hold a key.
Place place_of(const Adapter& adapter, std::size_t copy, const Bindings& values) {
  if (adapter.transport == Transport::kProgram) return {.address = {"127.0.0.1", values.at("port")}};
  const Template& written = adapter.addresses[copy % adapter.addresses.size()];
  const std::string text = written.fill(values);
  if (adapter.transport == Transport::kUnix || adapter.transport == Transport::kSerial)
    return {.path = std::filesystem::path(adapter.folder) / text};
  if (adapter.transport == Transport::kTcp || adapter.transport == Transport::kUdp) {
    if (const std::optional<Address> address = Address::parse(text)) return {.address = *address};
    throw InputError(written.where, "this is not an address; write HOST:PORT, such as 127.0.0.1:6379");
  }
  const bool http = adapter.transport == Transport::kHttp;
  const std::string plain = http ? "http" : "ws";
  const std::optional<Url> url = Url::parse(text, adapter.tls.has_value());
  if (url && (url->scheme == plain || url->scheme == plain + "s") &&
      !(http && url->target.find('?') != std::string::npos)) {
    return {.address = url->address, .url = *url};
  }
  throw InputError(written.where,
                   http ? R"(`http` must be the start of a URL, such as "http://127.0.0.1:8080")"
                        : R"(`websocket` must be a URL, such as "ws://127.0.0.1:8080/chat")");
}

}  // namespace misstep::adapter
