#include <gmock/gmock.h>

#include <string>

#include "misstep/base/input_file.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr const char* kOrders = "examples/discover/orders.csv";
constexpr const char* kVendingRuns = "examples/discover/vending.jsonl";

TEST(DiscoverCommand, WritesAModelThatExplainAndCoverTake) {
  const Files files;
  for (const char* const name : {"orders.dot", "orders.mmd", "orders.md"}) {
    SCOPED_TRACE(name);
    const std::string model = files.path(name);
    const Outcome found = run_misstep({"discover", kOrders, "-o", model, "--json"});
    ASSERT_EQ(found.status, 0) << found.err;
    EXPECT_EQ(found.number("/fitting"), 198);
    EXPECT_THAT(read_bytes(model), HasSubstr("A guess by misstep discover. It fits 198 of 200 cases."));

    const Outcome explained = run_misstep({"explain", model, kOrders, "--json"});
    EXPECT_EQ(explained.field("/cases"), found.field("/explanation/cases"));
    const Outcome covered = run_misstep({"cover", model, "--json"});
    EXPECT_EQ(covered.number("/goals"), found.number("/transitions"));
    EXPECT_EQ(covered.err, "");
  }
  EXPECT_THAT(read_bytes(files.path("orders.dot")), HasSubstr("s0 -> s1 [label=\"order\", count=198, "));
  EXPECT_THAT(read_bytes(files.path("orders.mmd")), HasSubstr("%% 198 times\n    s0 --> s1: order\n"));
}

TEST(DiscoverCommand, FindsFromRunsAMachineThatLearnStartsFrom) {
  const Files files;
  const std::string model = files.path("vending.dot");
  const Outcome found =
      run_misstep({"discover", "-", "--format", "jsonl", "-o", model}, read_bytes(kVendingRuns));
  EXPECT_THAT(found.out, HasSubstr("A Mealy machine of 3 states and 9 arrows")) << found.err;
  EXPECT_EQ(run_misstep({"diff", model, "examples/vending/model.dot"}).status, 0);
  const Outcome learned =
      run_misstep({"learn", "--from", model, "--against", "examples/vending/model.dot", "--json"});
  EXPECT_EQ(learned.number("/states"), 3) << learned.err;
}

TEST(DiscoverCommand, FindsAnAcceptorForOneSideOfRunsOrRunsWithoutOutputs) {
  EXPECT_EQ(run_misstep({"discover", kVendingRuns, "--match", "outputs", "--json"}).field("/kind"),
            "\"acceptor\"");
  const Files files;
  const std::string inputs = "{\"inputs\": [\"a/b\", \"c\"]}\n";
  const Outcome found = run_misstep({"discover", files.add("inputs.jsonl", inputs)});
  EXPECT_THAT(found.out, HasSubstr("kind=acceptor"));
  EXPECT_THAT(found.err, HasSubstr("GUESS"));
  const Outcome mixed =
      run_misstep({"discover", files.add("mixed.jsonl", inputs + read_bytes(kVendingRuns))});
  EXPECT_EQ(mixed.status, 2);
  EXPECT_THAT(mixed.err, HasSubstr("choose --match inputs"));
}

}  // namespace
}  // namespace misstep
