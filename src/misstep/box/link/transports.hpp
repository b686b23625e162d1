#pragma once

#include <memory>
#include <string>

#include "misstep/box/link/link.hpp"
#include "misstep/box/link/tls.hpp"
#include "misstep/box/network.hpp"
#include "misstep/box/patience.hpp"

// The ways to open a link, each in the file of its name. They throw `NoVerdict` if the peer is not there.

namespace misstep::adapter {

/// Where a program writes.
struct ProgramStreams {
  /// For `errors`: standard error joins standard output.
  static constexpr int kMerged = -2;

  /// C, Python, Perl and others hold back what they write to a pipe, but send each line to a terminal at
  /// once.
  bool terminal = true;
  int errors = kMerged;  ///< a descriptor
};

/// Starts `program`, which is killed with the link.
[[nodiscard]] std::unique_ptr<Link> open_program(Program program, ProgramStreams streams,
                                                 const ReplyLimits& limits, const Budget& budget);

/// These keep trying for `seconds`.
[[nodiscard]] std::unique_ptr<Link> open_tcp(const Address& address, double seconds, const Budget& budget);
[[nodiscard]] std::unique_ptr<Link> open_unix(const std::string& path, double seconds, const Budget& budget);

/// Each link sends from a port that no earlier one had, so that a server takes it for a new peer.
[[nodiscard]] std::unique_ptr<Link> open_udp(const Address& address, const Budget& budget);

struct SerialLine {
  std::string path;
  int baud = 0;             ///< 0 leaves the speed as it is
  bool keep_input = false;  ///< what came before the line was opened
};
[[nodiscard]] bool is_baud_rate(int baud);
/// Eight bits, no parity, one stop bit and no flow control.
[[nodiscard]] std::unique_ptr<Link> open_serial(const SerialLine& line);

/// Makes RFC 6455's opening handshake over `stream`.
[[nodiscard]] std::unique_ptr<Link> open_websocket(std::unique_ptr<Link> stream, const Url& url,
                                                   const Bindings& headers, const ReplyLimits& limits,
                                                   const Budget& budget);

struct HttpService {
  Url base;
  TlsOptions tls;
  bool direct = false;  ///< use no proxy, whatever the environment says. Loopback never has one
};
/// A client with a jar of cookies. A new request abandons one that is still unanswered.
[[nodiscard]] std::unique_ptr<Link> open_http(const HttpService& service, const ReplyLimits& limits);

}  // namespace misstep::adapter
