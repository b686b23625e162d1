#pragma once

#include <sys/types.h>

#include <string>

#include "misstep/base/descriptor.hpp"

// Cleaning up after a death that runs no destructor, such as SIGKILL. A guardian is a shell that waits on a
// pipe from us; the kernel closes the pipe however we end.

namespace misstep {

/// Ends the watch that `spawn_guarded` began.
void release_group(pid_t group);

/// Removes a file or folder when it dies, or when this process does.
class PathGuard {
 public:
  explicit PathGuard(std::string path);
  PathGuard(const PathGuard&) = delete;
  PathGuard& operator=(const PathGuard&) = delete;
  ~PathGuard();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  Descriptor lifeline_;
  pid_t guardian_ = -1;
};

/// Makes orphaned descendants our children, so that `kill_orphans` finds those that left their group.
/// Both are for a program's `main`: a library must not touch children that it did not start.
void adopt_orphans();
void kill_orphans();

}  // namespace misstep
