#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/base/descriptor.hpp"

namespace misstep {

/// A program to start. No shell is involved; the first word is looked up on PATH.
struct Program {
  std::vector<std::string> words;
  std::string directory;                 ///< empty: ours
  std::vector<std::string> environment;  ///< NAME=VALUE, on top of ours
};

/// How a process ended.
struct Exit {
  int status = 0;
  int signal = 0;  ///< the signal that killed it, or 0

  bool operator==(const Exit&) const = default;
  [[nodiscard]] bool ok() const { return status == 0 && signal == 0; }
  /// "exit status 1", "signal SIGSEGV"
  [[nodiscard]] std::string text() const;
};

/// The descriptors that a child gets as its standard streams; -1 gives it /dev/null.
struct Streams {
  int in = -1;
  int out = -1;
  int err = -1;
};

/// A child in a process group of its own. The whole group is killed when this object dies, and by a
/// guardian process if we are killed first. The first one makes this process ignore SIGPIPE.
class Process {
 public:
  /// Throws `UsageError` if the program cannot be started.
  Process(const Program& program, Streams streams);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// How the child ended, waiting up to `seconds` for it; nothing if it still runs.
  std::optional<Exit> wait(double seconds, const Budget& budget = Budget());
  /// Sends `signal` to the whole group.
  void kill(int signal) const;
  [[nodiscard]] pid_t id() const { return id_; }

 private:
  pid_t id_ = -1;
};

struct RunLimits {
  double seconds = Budget::kForever;
  std::size_t bytes = std::size_t{64} << 20;  ///< kept of each stream; the rest is read and dropped
  const std::atomic<bool>* cancel = nullptr;  ///< when set by another thread, ends the run
};

struct Finished {
  std::optional<Exit> exit;  ///< nothing if it was cut off: by a limit, the budget or `cancel`
  std::string out;
  std::string err;
  double seconds = 0;

  [[nodiscard]] bool ok() const { return exit && exit->ok(); }
};

/// Runs `program` with `input` on its standard input, and collects what it prints.
[[nodiscard]] Finished run_program(const Program& program, std::string_view input = {},
                                   const RunLimits& limits = {}, const Budget& budget = Budget());

}  // namespace misstep
