#pragma once

#include "misstep/base/process.hpp"

namespace misstep {

/// Starts `program` as the leader of a new process group, with default signal handling. The caller must reap
/// it. Uses `posix_spawn`, whose cost does not grow with our memory. Most code wants `Process` instead.
[[nodiscard]] pid_t spawn(const Program& program, Streams streams);

/// Waits for the child `id` to end, and frees its entry.
void reap(pid_t id);

}  // namespace misstep
