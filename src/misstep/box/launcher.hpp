#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "misstep/base/output_file.hpp"
#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/link/transports.hpp"
#include "misstep/box/output_tail.hpp"

namespace misstep::adapter {

/// Brings one copy of an adapter's system up and opens links to it. It owns the copy's scratch folder, server
/// and log. Methods throw `NoVerdict`.
class Launcher {
 public:
  /// The adapter and the secrets must outlive this. `copy` chooses among several addresses.
  Launcher(const Adapter& adapter, std::size_t copy, const Secrets& secrets, const Budget& budget);

  /// Empty if the adapter needs none.
  [[nodiscard]] std::string scratch() const { return scratch_ ? scratch_->path() : ""; }

  /// Kills the server, forgets the log, leaves only the adapter's `files` in the scratch folder, and starts
  /// the server again if there is one.
  void start_afresh(const Bindings& values);
  void run_reset_command(const Bindings& values) const;
  /// Starts the program, or connects to the server.
  [[nodiscard]] std::unique_ptr<Link> connect(const Bindings& values);
  [[nodiscard]] TlsClient::Handshake secure(std::unique_ptr<Link> stream, const Bindings& values);

  /// How the server ended, waiting up to `seconds` for that; nothing if it runs, or none was started.
  [[nodiscard]] std::optional<Exit> server_exit(double seconds);
  [[nodiscard]] std::optional<pid_t> server_id() const;
  /// The end of what children have written besides replies.
  [[nodiscard]] std::string log();

 private:
  [[nodiscard]] Program program(const std::vector<Template>& command, const Bindings& values) const;
  [[nodiscard]] bool listens(const Bindings& values) const;
  [[nodiscard]] TlsOptions tls_files(const Bindings& values) const;
  void start_server(const Bindings& values);

  const Adapter& adapter_;
  std::size_t copy_;
  const Secrets& secrets_;
  Budget budget_;
  std::optional<ScratchFolder> scratch_;
  std::atomic<bool> said_ready_{false};
  OutputTail log_;
  std::optional<Process> server_;
  std::optional<TlsClient> tls_;
};

}  // namespace misstep::adapter
