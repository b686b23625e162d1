#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "misstep/cluster/shards.hpp"

namespace misstep {

struct SlurmJob {
  std::vector<std::string> command;  ///< the program, "test" and its options, but for those of a shard
  std::vector<std::string> tail;     ///< what follows `--`
  std::uint64_t shards = 1;
  std::string folder;  ///< for results, checkpoints and logs; every node must see it
};

/// Runs the shards as Slurm job arrays, and merges their results. A task that ends without a verdict is
/// submitted again, and goes on from its checkpoint; one that gets no further three times is given up. The
/// first failure cancels the rest, as does the end of the budget.
///
/// The folder is removed once there is a verdict. Otherwise it stays, and the same call goes on from there.
[[nodiscard]] Merged run_on_slurm(const SlurmJob& job, const Budget& budget);

}  // namespace misstep
