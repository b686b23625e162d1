#include <gmock/gmock.h>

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
  std::vector<std::string> words{"tests/cluster/with-slurm",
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

}  // namespace
}  // namespace misstep
