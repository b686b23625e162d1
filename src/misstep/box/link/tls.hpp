#pragma once

#include <memory>
#include <string>

#include "misstep/box/link/link.hpp"

struct ssl_ctx_st;

namespace misstep::adapter {

/// Paths of PEM files. Each may be empty.
struct TlsOptions {
  std::string ca;           ///< the certificates to trust, in place of the system's own
  std::string certificate;  ///< ours, for a server that asks for one
  std::string key;
};

/// Puts TLS 1.2 or later on streams. The peer's certificate is always checked.
class TlsClient {
 public:
  /// Throws `NoVerdict` if a file cannot be used.
  explicit TlsClient(const TlsOptions& options);

  struct Handshake {
    std::unique_ptr<Link> link;  ///< null if the peer did not complete it
    std::string failure;
  };
  /// Throws `NoVerdict` unless the certificate is trusted and names `host`, which may be an IP address.
  [[nodiscard]] Handshake secure(std::unique_ptr<Link> stream, const std::string& host, double seconds,
                                 const Budget& budget) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace misstep::adapter
