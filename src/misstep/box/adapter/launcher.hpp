#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "misstep/base/output_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/network.hpp"
#include "misstep/box/output_tail.hpp"

namespace misstep::adapter {

/// What an adapter runs on this machine: its scratch folder, its server and its reset command. Programs run
/// in the adapter file's folder. The adapter must outlive this.
class Launcher {
 public:
  Launcher(const Adapter& adapter, const Budget& budget);

  [[nodiscard]] const std::string& scratch() const { return scratch_.path(); }
  [[nodiscard]] Program program(const std::vector<Template>& command, const Bindings& values) const;

  /// Kills the server, forgets the log, and leaves only the adapter's `files` in the scratch folder.
  void start_afresh(const Bindings& values);
  /// Starts the server and waits until it is up. Throws `NoVerdict`.
  void start_server(const Address& address, const Bindings& values);
  /// How the server ended, waiting up to `seconds` for that; nothing if it runs, or none was started.
  [[nodiscard]] std::optional<Exit> server_exit(double seconds);
  /// Throws `NoVerdict` if it fails.
  void run_reset_command(const Bindings& values) const;

  /// Where children write their messages.
  [[nodiscard]] int log_descriptor() const { return log_.descriptor(); }
  [[nodiscard]] std::string log();

 private:
  const Adapter& adapter_;
  Budget budget_;
  ScratchFolder scratch_;
  std::atomic<bool> said_ready_{false};
  OutputTail log_;
  std::optional<Process> server_;
};

}  // namespace misstep::adapter
