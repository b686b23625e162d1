#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "misstep/box/network.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

const std::string kSlurmModel = "examples/vending/model.dot";

// Slow in task 2 until its checkpoint counts a test, and then it kills that task, once.
constexpr std::string_view kKiller = R"(#!/bin/sh
folder=${0%/*}
if [ "$SLURM_ARRAY_TASK_ID" = 2 ] && [ ! -e "$folder/killed" ]; then
  grep -q '"passed":[1-9]' "$folder"/misstep-*/2.checkpoint && touch "$folder/killed" && kill -9 $PPID
  sleep 0.2
fi
exec "$@"
)";

Outcome on_slurm(const Files& files, const std::vector<std::string>& system) {
  // These defaults would hide the running job from squeue.
  std::vector<std::string> words{"env",
                                 "SQUEUE_PARTITION=other",
                                 "SQUEUE_STATES=PENDING",
                                 "tests/cluster/with-slurm",
                                 files.path("slurm"),
                                 std::to_string(free_port()),
                                 std::to_string(free_port()),
                                 misstep_program(),
                                 "test",
                                 kSlurmModel,
                                 "--method",
                                 "hsi",
                                 "--extra-states",
                                 "2",
                                 "--slurm",
                                 "3",
                                 "--checkpoint",
                                 files.path(""),
                                 "--json",
                                 "--"};
  words.insert(words.end(), system.begin(), system.end());
  return run_command(words);
}

TEST(Slurm, AKilledTaskIsSubmittedAgainAndResumes) {
  const Files files;
  const Outcome run = on_slurm(files, {files.add("box", kKiller), misstep_program(), "serve", kSlurmModel});
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.err, HasSubstr("submitted shards 1-3 as"));
  EXPECT_THAT(run.err, HasSubstr("submitted shards 2 as"));
  EXPECT_EQ(run.field("/verdict"), "\"pass\"");
  EXPECT_EQ(run.field("/passed"),
            run_misstep({"suite", kSlurmModel, "--method", "hsi", "--extra-states", "2", "--count", "--json"})
                .field("/tests"));
  EXPECT_LT(run.number("/tests"), run.number("/passed"));
  EXPECT_EQ(run_command({"find", files.path(""), "-name", "misstep-*", "-mindepth", "1"}).out, "");
}

TEST(Slurm, AFailureComesBackWithItsCause) {
  const Files files;
  const Outcome run = on_slurm(files, {"examples/vending/vending.sh"});
  ASSERT_EQ(run.status, 1) << run.out << run.err;
  EXPECT_EQ(run.field("/changes/0/text"), "\"paid --coin--> should go to paid_twice, but goes to paid\"");
}

/// Runs `shards` against stand-ins for Slurm's commands, whose jobs never end. Returns how they were called.
std::string calls_to_a_far_cluster(const std::string& shards, int max_array_size) {
  const Files files;
  const std::string log = R"(echo "${0##*/} $* $SCANCEL_STATE$SLURM_CLUSTERS" >>"${0%/*}/calls")";
  files.add("sbatch",
            "#!/bin/sh\nfor last; do :; done\n[ ${last##*[=-]} -lt " + std::to_string(max_array_size) +
                " ] || { echo Invalid job array specification >&2; exit 1; }\n"
                "echo sbatch $last $(grep ^shard=) >>\"${0%/*}/calls\"\necho Welcome; echo '77;far'");
  files.add("squeue", "#!/bin/sh\n" + log + "\necho CLUSTER: far; echo 77_1; kill -INT $PPID");
  files.add("scancel", "#!/bin/sh\n" + log);
  const Outcome run =
      run_command({"env", "PATH=" + files.path("") + ":/usr/bin:/bin", "SCANCEL_STATE=PENDING",
                   "SLURM_CLUSTERS=near,far", misstep_program(), "test", kSlurmModel, "--slurm", shards,
                   "--checkpoint", files.path(""), "--against", kSlurmModel});
  EXPECT_EQ(run.status, 3) << run.err;
  return read_text(files.path("calls"));
}

TEST(Slurm, AJobIsWatchedAndCancelledOnItsOwnCluster) {
  EXPECT_THAT(calls_to_a_far_cluster("3", 1001),
              testing::EndsWith("squeue --clusters=far --noheader --format=%i --jobs=77 \n"
                                "scancel --clusters=far --quiet 77 \n"));
}

TEST(Slurm, ShardsBeyondTheLargestArrayGoInFurtherOnes) {
  EXPECT_THAT(calls_to_a_far_cluster("1002", 1001),
              testing::StartsWith("sbatch --array=1-1000 shard=$((SLURM_ARRAY_TASK_ID + 0))\n"
                                  "sbatch --array=1-2 shard=$((SLURM_ARRAY_TASK_ID + 1000))\nsqueue"));
  EXPECT_THAT(calls_to_a_far_cluster("300", 256),
              testing::StartsWith("sbatch --array=1-250 shard=$((SLURM_ARRAY_TASK_ID + 0))\n"
                                  "sbatch --array=1-50 shard=$((SLURM_ARRAY_TASK_ID + 250))\nsqueue"));
}

}  // namespace
}  // namespace misstep
