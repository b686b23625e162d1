#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <new>

#include "cli/command_line.hpp"
#include "misstep/base/error.hpp"
#include "misstep/base/guardian.hpp"
#include "misstep/report/colour.hpp"

namespace misstep::cli {
namespace {

// The first signal asks the work to stop and keep what it has. A second one, or five seconds, ends it;
// guardians then remove what is left.
void on_signal(int signal) {
  if (interrupted()) _exit(signal == SIGALRM ? static_cast<int>(Status::kNoVerdict) : 128 + signal);
  set_interrupted(true);
  alarm(5);
}

void set_up_process() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN || signal != SIGHUP)
      sigaction(signal, &action, nullptr);  // honour nohup
  }
  std::signal(SIGXFSZ, SIG_IGN);
  adopt_orphans();
  const char* const no_colour = std::getenv("NO_COLOR");
  const char* const terminal = std::getenv("TERM");
  const bool dumb = terminal != nullptr && std::string_view(terminal) == "dumb";
  use_colour(isatty(STDOUT_FILENO) != 0 && !dumb && (no_colour == nullptr || *no_colour == '\0'));
  show_progress(isatty(STDERR_FILENO) != 0 && !dumb);
}

Status fail(Status status, const std::string& message) {
  note(message);
  return status;
}

Status run(std::span<char* const> arguments) {
  try {
    Context context;
    const std::unique_ptr<Command> command = parse_command_line(arguments, context);
    return command ? command->run(context) : Status::kClean;
  } catch (const InputError& error) {
    return fail(Status::kBadInput, error.what());
  } catch (const UsageError& error) {
    return fail(Status::kBadInput, std::string("misstep: ") + error.what());
  } catch (const NoVerdict& error) {
    return fail(Status::kNoVerdict, std::string("misstep: no verdict: ") + error.what());
  } catch (const std::bad_alloc&) {
    return fail(Status::kNoVerdict, "misstep: no verdict: out of memory");
  } catch (const std::exception& error) {
    return fail(Status::kNoVerdict, std::string("misstep: internal error: ") + error.what());
  }
}

}  // namespace
}  // namespace misstep::cli

int main(int count, char** arguments) {
  misstep::cli::set_up_process();
  const misstep::cli::Status status = misstep::cli::run({arguments + 1, arguments + count});
  misstep::clear_progress();
  misstep::kill_orphans();
  return static_cast<int>(status);
}
