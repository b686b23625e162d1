#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "misstep/cluster/checkpoint.hpp"
#include "misstep/cluster/shards.hpp"
#include "misstep/conform/test.hpp"

namespace misstep {

/// `test_model`, with what a command adds to it.
struct TestJob {
  BoxOptions system;
  std::optional<std::size_t> copies;  ///< by default one, or as many as the adapter lists
  TestOptions test;
  std::string shard;       ///< "I/N", or empty for all the tests
  std::string checkpoint;  ///< a file, or empty; for Slurm, a folder
};

struct TestJobResult {
  TestResult result;
  ShardIdentity identity;  ///< set for a shard, and with a checkpoint
};

[[nodiscard]] TestJobResult run_test_job(const Model& model, const TestJob& job, const Budget& budget);

/// Runs `shards` shares of the job as a Slurm job array, and merges them. `command` starts the program on the
/// same job, and lacks only the options of a shard and the system's own command.
[[nodiscard]] Merged run_test_job_on_slurm(const Model& model, const TestJob& job, std::uint64_t shards,
                                           std::vector<std::string> command, const Budget& budget);

}  // namespace misstep
