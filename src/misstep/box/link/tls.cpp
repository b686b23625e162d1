#include "misstep/box/link/tls.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep::adapter {
namespace {

/// The first cause in OpenSSL's queue of errors, which is emptied.
std::string tls_error() {
  const unsigned long code = ERR_peek_error();
  const char* const reason = ERR_reason_error_string(code);
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return system_message(ERR_GET_REASON(code));
  return reason != nullptr ? reason : "an unknown error";
}

/// OpenSSL reads and writes buffers in memory, so that any stream can carry its records.
class TlsLink final : public Link {
 public:
  TlsLink(std::unique_ptr<Link> stream, SSL_CTX* context, const std::string& host)
      : stream_(std::move(stream)), ssl_(SSL_new(context), SSL_free) {
    if (!ssl_) throw NoVerdict("cannot start TLS: " + tls_error());
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str()) == 1) return;
    // An empty name would turn the check off. RFC 6066 allows only names, and no addresses, in SNI.
    if (host.empty() || SSL_set1_host(ssl_.get(), host.c_str()) != 1)
      throw NoVerdict(fmt::format("a certificate cannot name {}", excerpt(host)));
    SSL_set_tlsext_host_name(ssl_.get(), host.c_str());
  }

  /// Returns why it failed, or nothing.
  std::string shake_hands(double seconds, const Budget& budget) {
    for (const double deadline = now() + seconds;; feed()) {
      ERR_clear_error();
      const int status = SSL_get_error(ssl_.get(), SSL_connect(ssl_.get()));
      flush();
      if (status == SSL_ERROR_NONE) return {};
      if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
        throw NoVerdict(
            fmt::format("the server's certificate is refused: {}. [tls] says whom to trust, with ca",
                        X509_verify_cert_error_string(verdict)));
      }
      if (status != SSL_ERROR_WANT_READ) return tls_error();
      const Got got = receive(*stream_, records_, deadline, budget);
      if (got == Got::kNothing) return fmt::format("no answer came within {} s", seconds);
      if (got != Got::kData) return "the server closed the connection";
    }
  }

  void send(const Request& request) override {
    if (request.bytes && !request.bytes->empty())
      SSL_write(ssl_.get(), request.bytes->data(), static_cast<int>(request.bytes->size()));
    flush();
  }

  Got read(Inbox& inbox) override {
    for (std::array<char, 1 << 14> buffer;; feed()) {
      ERR_clear_error();
      const int size = SSL_read(ssl_.get(), buffer.data(), buffer.size());
      const int status = SSL_get_error(ssl_.get(), size);
      flush();
      if (size > 0) {
        inbox.bytes.append(buffer.data(), static_cast<std::size_t>(size));
        return Got::kData;
      }
      if (status == SSL_ERROR_ZERO_RETURN) return Got::kEnd;
      if (status != SSL_ERROR_WANT_READ) throw NoVerdict("TLS failed: " + tls_error());
      if (const Got got = stream_->read(records_); got != Got::kData) return got;
    }
  }

  bool stop_sending() override {
    SSL_shutdown(ssl_.get());
    flush();
    return stream_->stop_sending();
  }

  [[nodiscard]] pollfd watched() const override { return stream_->watched(); }

 private:
  void feed() {
    BIO_write(SSL_get_rbio(ssl_.get()), records_.bytes.data(), static_cast<int>(records_.bytes.size()));
    records_.bytes.clear();
  }

  void flush() {
    BIO* const written = SSL_get_wbio(ssl_.get());
    std::string records(BIO_ctrl_pending(written), '\0');
    if (records.empty()) return;
    BIO_read(written, records.data(), static_cast<int>(records.size()));
    stream_->send({std::move(records)});
  }

  std::unique_ptr<Link> stream_;
  std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
  Inbox records_;
};

}  // namespace

TlsClient::TlsClient(const TlsOptions& options) : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
  const auto require = [](bool done, const std::string& file) {
    if (!done) throw NoVerdict(fmt::format("cannot use {} for TLS: {}", printable(file), tls_error()));
  };
  SSL_CTX* const context = context_.get();
  require(context != nullptr, "OpenSSL");
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  // As in libcurl, a trusted certificate need not be a root.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  if (options.ca.empty()) {
    require(SSL_CTX_set_default_verify_paths(context) == 1, "the system's certificates");
  } else {
    require(SSL_CTX_load_verify_file(context, options.ca.c_str()) == 1, options.ca);
  }
  if (options.certificate.empty()) return;
  require(SSL_CTX_use_certificate_chain_file(context, options.certificate.c_str()) == 1, options.certificate);
  require(SSL_CTX_use_PrivateKey_file(context, options.key.c_str(), SSL_FILETYPE_PEM) == 1, options.key);
}

TlsClient::Handshake TlsClient::secure(std::unique_ptr<Link> stream, const std::string& host, double seconds,
                                       const Budget& budget) const {
  auto link = std::make_unique<TlsLink>(std::move(stream), context_.get(), host);
  const std::string failure = link->shake_hands(seconds, budget);
  if (failure.empty()) return {std::move(link)};
  return {.failure = "the TLS handshake failed: " + failure};
}

}  // namespace misstep::adapter
