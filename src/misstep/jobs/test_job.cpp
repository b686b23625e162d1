#include "misstep/jobs/test_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "misstep/cluster/job.hpp"
#include "misstep/cluster/slurm.hpp"

namespace misstep {
namespace {

System system_of(const TestJob& job) {
  BoxOptions options = job.system;
  options.real_timers = job.test.machine.real_timers;
  return System(std::move(options));
}

TestOptions options_of(const TestJob& job, bool shared_out) {
  TestOptions options = job.test;
  options.no_reset = job.system.no_reset;
  options.suite.streamed = shared_out;
  return options;
}

}  // namespace

TestJobResult run_test_job(const Model& model, const TestJob& job, const Budget& budget) {
  const System system = system_of(job);
  TestOptions options = options_of(job, !job.shard.empty());
  if (!job.shard.empty()) options.portion.share = parse_share(job.shard);
  ShardIdentity identity;
  std::optional<Checkpoint> checkpoint;
  if (!job.shard.empty() || !job.checkpoint.empty()) {
    options.on_plan = [&](const TestPlan& plan, Portion& portion) {
      identity = {job_id(plan), system.fingerprint(budget, job.checkpoint)};
      if (!job.checkpoint.empty()) checkpoint.emplace(job.checkpoint, identity, portion);
    };
  }
  TestResult result =
      test_model(model, {system, job.copies.value_or(std::max<std::size_t>(1, system.listed_copies()))},
                 options, budget);
  if (checkpoint) checkpoint->finish(result);
  return {std::move(result), identity};
}

Merged run_test_job_on_slurm(const Model& model, const TestJob& job, std::uint64_t shards,
                             std::vector<std::string> command, const Budget& budget) {
  if (!job.shard.empty() || job.test.suite_file == "-" || model.file == "-")
    throw UsageError("`slurm` makes its own shards, and they cannot read standard input");
  const System system = system_of(job);
  const TestOptions options = options_of(job, true);
  const TestPlan plan = plan_tests(model, options, system.has_probe(), budget);
  require_listed_tests(plan, options);
  const std::uint64_t count = parse_share(fmt::format("1/{}", shards)).count;
  const std::string name = fmt::format("misstep-{}-{}-{}", job_id(plan), system.fingerprint(budget), count);
  return run_on_slurm({std::move(command), job.system.command, count,
                       std::filesystem::absolute(std::filesystem::path(job.checkpoint) / name)},
                      budget);
}

}  // namespace misstep
