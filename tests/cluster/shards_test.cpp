#include <gmock/gmock.h>
#include <unistd.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

const std::string kModel = "examples/vending/model.dot";

class Shards : public testing::Test {
 protected:
  std::string shard(const std::string& share, const std::string& system = kModel,
                    const std::string& extra = "3") {
    const Outcome run = run_misstep({"test", kModel, "--method", "hsi", "--extra-states", extra, "--shard",
                                     share, "--json", "--against", system});
    if (system == kModel) {
      EXPECT_EQ(run.status, 0);
      EXPECT_EQ(run.field("/verdict"), "\"inconclusive\"");
    }
    return files_.add(std::to_string(++made_) + ".json", run.out);
  }

  Files files_;
  int made_ = 0;
};

TEST_F(Shards, TogetherAreTheWholeSuite) {
  const std::string first = shard("1/3");
  const Outcome merged = run_misstep({"merge", "--json", shard("3/3"), first, shard("2/3"), first});
  const Outcome whole =
      run_misstep({"suite", kModel, "--method", "hsi", "--extra-states", "3", "--count", "--json"});
  EXPECT_EQ(merged.status, 0);
  EXPECT_EQ(merged.field("/verdict"), "\"pass\"");
  EXPECT_EQ(merged.number("/state_bound"), 6);
  EXPECT_EQ(merged.field("/tests"), whole.field("/tests"));
  EXPECT_EQ(merged.field("/inputs"), whole.field("/inputs"));
}

TEST_F(Shards, MissingOnesAreNamed) {
  const Outcome merged = run_misstep({"merge", shard("1/6"), shard("5/6")});
  EXPECT_EQ(merged.status, 3);
  EXPECT_THAT(merged.out, HasSubstr("Missing shards, of 6: 2-4,6."));
}

TEST_F(Shards, OneFailureIsEnough) {
  const std::string wrong =
      files_.add("wrong.dot", replace_all(read_text(kModel), "push / tea", "push / soup"));
  const Outcome merged = run_misstep({"merge", "--json", shard("1/3"), shard("2/3", wrong)});
  EXPECT_EQ(merged.status, 1);
  EXPECT_EQ(merged.field("/suspects/0/output"), "\"soup\"");
}

TEST_F(Shards, OfDifferentBuildsPassOnlyIfTheUserVouchesForThem) {
  const std::string first = shard("1/2");
  const std::string second = shard("2/2", files_.add("rebuilt.dot", read_text(kModel) + "\n"));
  const Outcome merged = run_misstep({"merge", first, second});
  EXPECT_EQ(merged.status, 3);
  EXPECT_THAT(merged.out, HasSubstr("Shards 1 and 2 ran different commands"));
  EXPECT_EQ(run_misstep({"merge", "--same-system", first, second}).status, 0);
}

TEST_F(Shards, OthersAreRefused) {
  const std::string first = shard("1/2");
  for (const auto& [other, message] :
       {std::pair{shard("2/2", kModel, "2"), "a shard of another model or suite"},
        {shard("2/3"), "one of 3 shards"},
        {files_.add("plain.json", "{}"), "is not the output of"},
        {files_.add("empty.json", ""), "did not finish"}}) {
    const Outcome merged = run_misstep({"merge", first, other});
    EXPECT_EQ(merged.status, 2);
    EXPECT_THAT(merged.err, HasSubstr(message));
  }
}

TEST(Checkpoint, ResumesAfterAKillAndOnlyForTheSameJob) {
  const Files files;
  const std::string checkpoint = files.path("progress");
  // Kills its tester as soon as the checkpoint counts a test, once. Until then it is slow.
  const std::string program = files.add("box",
                                        "#!/bin/sh\ncd \"${0%/*}\"\nif [ ! -e killed ]; then\n"
                                        "  grep -q '\"passed\":[1-9]' progress && touch killed && kill -9 "
                                        "$PPID\n  sleep 0.1\nfi\nexec \"$@\"\n");
  const std::string model = files.add("model.dot", read_text(kModel));
  const auto run = [&](const std::string& extra) {
    return run_misstep({"test", kModel, "--method", "hsi", "--extra-states", extra, "--checkpoint",
                        checkpoint, "--json", "--", program, misstep_program(), "serve", model});
  };
  ASSERT_EQ(run("1").status, 128 + 9);
  EXPECT_THAT(run("2").err, HasSubstr("this checkpoint was made for another model or suite"));

  const Outcome resumed = run("1");
  EXPECT_EQ(resumed.field("/verdict"), "\"pass\"");
  EXPECT_LT(resumed.number("/tests"), resumed.number("/passed"));
  EXPECT_EQ(resumed.field("/passed"),
            run_misstep({"suite", kModel, "--method", "hsi", "--count", "--json"}).field("/tests"));
  EXPECT_THAT(resumed.field("/claim"), HasSubstr("passed in an earlier run"));
  EXPECT_NE(access(checkpoint.c_str(), F_OK), 0);
}

}  // namespace
}  // namespace misstep
