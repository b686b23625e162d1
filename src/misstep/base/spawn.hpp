#pragma once

#include "misstep/base/process.hpp"

namespace misstep {

/// Starts `program` as the leader of a new process group, with default signal handling. The caller must reap
/// it. The cost does not grow with our memory. Most code wants `Process` instead.
///
/// Before the program starts, the child itself writes "+ ID" as a line to the descriptor `guardian`, so there
/// is no moment at which our death would leave it unknown.
[[nodiscard]] pid_t spawn(const Program& program, Streams streams, int guardian = -1);

/// `spawn`, with the group killed if this process dies before `release_group`.
[[nodiscard]] pid_t spawn_guarded(const Program& program, Streams streams);

/// Waits for the child `id` to end, and frees its entry.
void reap(pid_t id);

}  // namespace misstep
