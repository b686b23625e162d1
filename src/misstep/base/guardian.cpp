#include "misstep/base/guardian.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <tuple>
#include <utility>

#include "misstep/base/spawn.hpp"

namespace misstep {
namespace {

constexpr const char* kKillGroups = R"(
live=' '
while read -r sign group; do
  if [ "$sign" = + ]; then live="$live$group "; else live="${live%% $group *} ${live#* $group }"; fi
done
for group in $live; do kill -KILL "-$group"; done
)";

// Children may still be writing there, until the other guardian has killed them.
constexpr const char* kRemovePath = R"(read -r _ || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; })";

int group_guardian() {
  static const Descriptor lifeline = [] {
    Pipe pipe;
    std::ignore = spawn({{"/bin/sh", "-c", kKillGroups, "misstep-guardian"}}, {.in = pipe.read.get()});
    return std::move(pipe.write);
  }();
  return lifeline.get();
}

}  // namespace

pid_t spawn_guarded(const Program& program, Streams streams) {
  return spawn(program, streams, group_guardian());
}

void release_group(pid_t group) { std::ignore = write_all(group_guardian(), fmt::format("- {}\n", group)); }

PathGuard::PathGuard(std::string path) : path_(std::move(path)) {
  Pipe pipe;
  guardian_ = spawn({{"/bin/sh", "-c", kRemovePath, "misstep-guardian", path_}}, {.in = pipe.read.get()});
  lifeline_ = std::move(pipe.write);
}

PathGuard::~PathGuard() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  ::kill(guardian_, SIGKILL);
  reap(guardian_);
}

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void kill_orphans() {
  for (bool found = true; std::exchange(found, false);) {
    std::ifstream children(fmt::format("/proc/self/task/{}/children", getpid()));
    for (pid_t child = 0; children >> child;) {
      if (::kill(child, SIGKILL) != 0) continue;
      reap(child);
      found = true;
    }
  }
}

}  // namespace misstep
