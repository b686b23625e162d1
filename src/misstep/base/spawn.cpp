#include "misstep/base/spawn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <tuple>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

std::vector<char*> environment_with(const std::vector<std::string>& settings) {
  std::vector<char*> pointers = pointers_to(settings);
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const std::string_view name = entry.substr(0, entry.find('=') + 1);
    const auto overrides = [name](const std::string& setting) { return setting.starts_with(name); };
    if (std::none_of(settings.begin(), settings.end(), overrides)) pointers.push_back(*inherited);
  }
  pointers.push_back(nullptr);
  return pointers;
}

// The next three run in the child of `vfork`, which shares our memory: they may only make system calls.

void announce(int guardian, char sign) {
  std::array<char, 32> line{sign, ' '};
  char* const end = std::to_chars(&line[2], &line.back(), getpid()).ptr;
  *end = '\n';
  if (guardian >= 0) std::ignore = write_all(guardian, {line.data(), end + 1});
}

bool redirect(int given, int stream) {
  const int source = given >= 0 ? given : open("/dev/null", O_RDWR | O_CLOEXEC);
  return (source == stream ? fcntl(stream, F_SETFD, 0) : dup2(source, stream)) >= 0;
}

/// If the program cannot be started, writes `errno` to `failure`.
[[noreturn]] void become(const Program& program, char* const* words, char* const* environment,
                         Streams streams, int guardian, int failure) {
  setpgid(0, 0);
  announce(guardian, '+');
  std::signal(SIGPIPE, SIG_IGN);  // drops the one that is pending if the guardian was killed
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    const bool ignored = action.sa_handler == SIG_IGN && signal != SIGPIPE && signal != SIGXFSZ;
    if (action.sa_handler != SIG_DFL && !ignored) std::signal(signal, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (redirect(streams.in, 0) && redirect(streams.out, 1) && redirect(streams.err, 2) &&
      (program.directory.empty() || chdir(program.directory.c_str()) == 0)) {
    execvpe(words[0], words, environment);
  }
  const int error = errno;
  std::ignore = ::write(failure, &error, sizeof error);
  announce(guardian, '-');
  _exit(127);
}

}  // namespace

// Not `posix_spawn`: there the child runs before anyone can be told its number.
pid_t spawn(const Program& program, Streams streams, int guardian) {
  if (program.words.empty()) throw UsageError("the command to run is empty");
  [[maybe_unused]] static const auto previous = std::signal(SIGPIPE, SIG_IGN);
  std::vector<char*> words = pointers_to(program.words);
  words.push_back(nullptr);
  const std::vector<char*> environment = environment_with(program.environment);
  Pipe failure;

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);  // our handlers must not run in the child
  const pid_t id = vfork();                     // NOLINT(bugprone-unsafe-functions)
  if (id == 0) become(program, words.data(), environment.data(), streams, guardian, failure.write.get());
  int error = id < 0 ? errno : 0;
  failure.write.close();
  if (id > 0 && ::read(failure.read.get(), &error, sizeof error) > 0) reap(id);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error != 0) {
    const std::string& path = program.words[0];
    const bool is_there =
        error == ENOENT && path.find('/') != std::string::npos && access(path.c_str(), F_OK) == 0;
    throw UsageError(
        fmt::format("cannot start {}: {}{}", excerpt(path), system_message(error),
                    is_there ? "; the file is there, so its #! line names no program, or ends in CRLF" : ""));
  }
  return id;
}

void reap(pid_t id) {
  while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace misstep
