#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/box/link/stream.hpp"
#include "misstep/box/link/transports.hpp"

namespace misstep::adapter {
namespace {

/// Replaces the ends of `pipe` by those of a pseudo-terminal that passes every byte unchanged.
void make_terminal(Pipe& pipe) {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  pipe.read = Descriptor(posix_openpt(kFlags));
  const bool opened = pipe.read && unlockpt(pipe.read.get()) == 0;
  pipe.write = Descriptor(opened ? ioctl(pipe.read.get(), TIOCGPTPEER, kFlags) : -1);
  if (!pipe.write) throw NoVerdict("cannot open a pseudo-terminal: " + system_message(errno));
  termios mode{};
  tcgetattr(pipe.write.get(), &mode);
  cfmakeraw(&mode);
  tcsetattr(pipe.write.get(), TCSANOW, &mode);
}

/// Asks a program not to decorate what it writes to a terminal, unless its own settings say otherwise.
void ask_for_plain_text(std::vector<std::string>& environment) {
  for (const std::string_view setting : {"TERM=dumb", "NO_COLOR=1", "PAGER=cat"}) {
    const std::string_view name = setting.substr(0, setting.find('=') + 1);
    const auto sets_it = [name](const std::string& other) { return other.starts_with(name); };
    if (std::ranges::none_of(environment, sets_it)) environment.emplace_back(setting);
  }
}

class ProgramLink final : public StreamLink {
 public:
  ProgramLink(const Program& program, Streams streams, Descriptor from, Descriptor to, double exit_seconds,
              const Budget& budget)
      : StreamLink(Kind::kOther, std::move(from), std::move(to)),
        process_(program, streams),
        exit_seconds_(exit_seconds),
        budget_(budget) {}

  Got read(Inbox& inbox) override {
    Got got = StreamLink::read(inbox);
    if (got == Got::kNothing && has_left_its_output_open())
      got = StreamLink::read(inbox) == Got::kData ? Got::kData : Got::kEnd;
    if (got != Got::kEnd) return got;
    exit_ = process_.wait(exit_seconds_, budget_);
    if (!exit_) budget_.check();
    return got;
  }

  [[nodiscard]] std::size_t unread() const override {
    int count = 0;
    ioctl(target(), FIONREAD, &count);
    return static_cast<std::size_t>(count) + unsent();
  }

  [[nodiscard]] const Process* process() const override { return &process_; }
  [[nodiscard]] std::optional<Exit> exit() const override { return exit_; }

 private:
  /// Whether the program has ended, while a child of its own holds its output. Asking costs a system call.
  bool has_left_its_output_open() {
    constexpr double kPauseSeconds = 0.04;
    if (now() < next_question_) return false;
    next_question_ = now() + kPauseSeconds;
    return process_.wait(0).has_value();
  }

  Process process_;
  double exit_seconds_;
  Budget budget_;
  double next_question_ = 0;
  std::optional<Exit> exit_;
};

}  // namespace

std::unique_ptr<Link> open_program(Program program, ProgramStreams streams, const ReplyLimits& limits,
                                   const Budget& budget) {
  Pipe in, out;
  if (streams.terminal) make_terminal(out);
  ask_for_plain_text(program.environment);
  set_nonblocking(in.write.get());
  set_nonblocking(out.read.get());
  const int errors = streams.errors == ProgramStreams::kMerged ? out.write.get() : streams.errors;
  return std::make_unique<ProgramLink>(program, Streams{in.read.get(), out.write.get(), errors},
                                       std::move(out.read), std::move(in.write), limits.reply_seconds,
                                       budget);
}

}  // namespace misstep::adapter
