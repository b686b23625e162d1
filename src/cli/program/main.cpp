#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <new>

#include "cli/options/report_files.hpp"
#include "cli/program/command_line.hpp"
#include "cli/program/swapped_arguments.hpp"
#include "cli/program/terminal.hpp"
#include "misstep/base/error.hpp"
#include "misstep/base/guardian.hpp"
#include "misstep/report/colour.hpp"

namespace misstep::cli {
namespace {

// The first signal asks the work to stop and keep what it has. A later one, or five seconds, ends it;
// guardians then remove what is left. `timeout` signals both us and our group, so two at once count as one.
void on_signal(int signal) {
  static std::atomic<double> first{0};
  if (!terminal().cancelled()) {
    first = now();
    terminal().cancel();
    alarm(5);
  } else if (now() - first > 0.2) {
    _exit(signal == SIGALRM ? static_cast<int>(Status::kNoVerdict) : 128 + signal);
  }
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
  const char* const kind = std::getenv("TERM");
  const bool dumb = kind != nullptr && std::string_view(kind) == "dumb";
  use_colour(isatty(STDOUT_FILENO) != 0 && !dumb && (no_colour == nullptr || *no_colour == '\0'));
  if (isatty(STDERR_FILENO) != 0 && !dumb) terminal().show_progress();
}

Status run(std::span<char* const> arguments) {
  Context context;
  const auto fail = [&](Status status, const std::string& message) {
    note(message);
    withdraw_reports(arguments, terminal().spelled(message));
    return status;
  };
  try {
    const std::unique_ptr<Command> command = parse_command_line(arguments, context);
    if (!command) return Status::kClean;
    withdraw_reports(arguments, "misstep was stopped before it had an answer");
    return command->run(context);
  } catch (const InputError& error) {
    return fail(Status::kBadInput, error.what() + swap_hint(arguments, context, error.what()));
  } catch (const UsageError& error) {
    return fail(Status::kBadInput,
                std::string("misstep: ") + error.what() + swap_hint(arguments, context, error.what()));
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
  const misstep::cli::Front::Scope scope(misstep::cli::terminal());
  misstep::cli::set_up_process();
  const misstep::cli::Status status = misstep::cli::run({arguments + 1, arguments + count});
  misstep::cli::clear_progress();
  misstep::kill_orphans();
  return static_cast<int>(status);
}
