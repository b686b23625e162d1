#include "misstep/base/process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "misstep/base/guardian.hpp"
#include "misstep/base/spawn.hpp"

namespace misstep {
namespace {

/// Reads once from a non-blocking pipe, and closes it at its end. Returns whether it got anything.
bool collect(Descriptor& pipe, std::string& kept, std::size_t limit) {
  if (!pipe) return false;
  std::array<char, 1 << 16> buffer;
  const ssize_t got = ::read(pipe.get(), buffer.data(), buffer.size());
  if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) pipe.close();
  if (got > 0) kept.append(buffer.data(), std::min(static_cast<std::size_t>(got), limit - kept.size()));
  return got > 0;
}

void feed(Descriptor& pipe, std::string_view& input) {
  if (!pipe) return;
  const ssize_t written = input.empty() ? 0 : ::write(pipe.get(), input.data(), input.size());
  if (written > 0) input.remove_prefix(static_cast<std::size_t>(written));
  if (input.empty() || (written < 0 && errno != EAGAIN && errno != EINTR)) pipe.close();
}

}  // namespace

std::string Exit::text() const {
  if (signal == 0) return fmt::format("exit status {}", status);
  const char* const name = sigabbrev_np(signal);
  return name != nullptr ? fmt::format("signal SIG{}", name) : fmt::format("signal {}", signal);
}

Process::Process(const Program& program, Streams streams) : id_(spawn_guarded(program, streams)) {}

Process::~Process() {
  kill(SIGKILL);
  ::kill(id_, SIGKILL);  // it may have left its group
  release_group(id_);
  reap(id_);
  // Members of the group that we adopted when their parents died.
  while (waitpid(-id_, nullptr, WNOHANG) > 0) {
  }
}

std::optional<Exit> Process::wait(double seconds, const Budget& budget) {
  const double deadline = now() + seconds;
  for (useconds_t pause = 20;; pause = std::min<useconds_t>(2 * pause, 5000)) {
    // The child stays a zombie, so that its number cannot pass to another process before we kill the group.
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == id_) {
      return info.si_code == CLD_EXITED ? Exit{.status = info.si_status} : Exit{.signal = info.si_status};
    }
    if (now() >= deadline || budget.spent()) return std::nullopt;
    usleep(pause);
  }
}

void Process::kill(int signal) const { ::kill(-id_, signal); }

Finished run_program(const Program& program, std::string_view input, const RunLimits& limits,
                     const Budget& budget) {
  constexpr int kTickMilliseconds = 10;
  const double start = now();
  Pipe in, out, err;
  Process child(program, {in.read.get(), out.write.get(), err.write.get()});
  for (Descriptor* theirs : {&in.read, &out.write, &err.write}) theirs->close();
  for (const Descriptor* ours : {&in.write, &out.read, &err.read}) set_nonblocking(ours->get());

  Finished finished;
  const auto collect_both = [&] {
    const bool some = collect(out.read, finished.out, limits.bytes);
    return collect(err.read, finished.err, limits.bytes) || some;
  };
  const auto cut_off = [&] {
    return now() - start > limits.seconds || budget.spent() || (limits.cancel != nullptr && *limits.cancel);
  };
  while (!finished.exit && !cut_off()) {
    feed(in.write, input);
    std::array<pollfd, 3> watched{
        {{in.write.get(), POLLOUT}, {out.read.get(), POLLIN}, {err.read.get(), POLLIN}}};
    const bool open = in.write || out.read || err.read;
    if (open) poll(watched.data(), watched.size(), kTickMilliseconds);
    collect_both();
    finished.exit = child.wait(open ? 0 : kTickMilliseconds / 1000.0);
  }
  finished.seconds = now() - start;
  child.kill(SIGKILL);
  for (int reads = 0; reads < 32 && collect_both(); ++reads) {  // what the pipes still hold
  }
  return finished;
}

}  // namespace misstep
