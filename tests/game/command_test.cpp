#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr const char* kLink = "examples/link/model.dot";
constexpr const char* kDuplicating = "examples/link/duplicating.dot";

Outcome handshake_game(std::vector<std::string> options) {
  options.insert(options.begin(), {"game", "examples/handshake/model.dot", "examples/handshake/suspect.dot"});
  return run_misstep(options);
}

TEST(GameCommand, TellsTheFourGamesApart) {
  for (const std::string system : {"adversarial", "random"}) {
    for (const std::string tester : {"preset", "adaptive"}) {
      const Outcome handshake = handshake_game({"--system", system, "--tester", tester, "--json"});
      EXPECT_EQ(handshake.status, 0);
      EXPECT_EQ(handshake.field("/tester_wins"), tester == "adaptive" ? "true" : "false");
      const Outcome link =
          run_misstep({"game", kLink, kDuplicating, "--system", system, "--tester", tester, "--json"});
      EXPECT_EQ(link.field("/tester_wins"), system == "random" ? "true" : "false");
    }
  }
}

TEST(GameCommand, PrintsAndDrawsTheStrategy) {
  const Files files;
  EXPECT_EQ(handshake_game({"--system", "adversarial", "-o", files.path("strategy.svg")}).out,
            "The tester wins every play within 2 steps (the fewest there are).\n"
            "The strategy:\n"
            "  1. give hello;  on v1: go to 2;  on v2: go to 3\n"
            "  2. give put;  on stored: won\n"
            "  3. give get;  on refused: won\n");
  EXPECT_THAT(read_bytes(files.path("strategy.svg")), HasSubstr(">hello</text>"));
  EXPECT_EQ(handshake_game({"--json"}).field("/strategy/nodes/0/then"), R"({"v1":1,"v2":2})");
}

TEST(GameCommand, GivesOddsWithinAHorizonAndWinsWithAReset) {
  EXPECT_EQ(handshake_game({"--tester", "preset", "--horizon", "5", "--json"}).number("/probability"), 0.5);
  EXPECT_EQ(handshake_game({"--tester", "preset", "--horizon", "5", "--with-reset", "--json"})
                .number("/probability"),
            0.75);
  const Outcome reset = handshake_game({"--tester", "preset", "--with-reset", "--json"});
  EXPECT_EQ(reset.field("/tester_wins"), "true");
  EXPECT_EQ(reset.field("/strategy/repeat"), R"(["hello","put",null])");
  EXPECT_EQ(reset.number("/chance_per_try"), 0.5);
}

TEST(GameCommand, DoesNotIdleAwayALongHorizon) {
  const Outcome outcome = run_misstep({"game", kLink, kDuplicating, "--horizon", "5000", "--max-steps", "200",
                                       "--json", "--against", kDuplicating});
  EXPECT_EQ(outcome.field("/play/end"), R"("won")");
  EXPECT_EQ(outcome.out.find("busy"), std::string::npos);
}

TEST(GameCommand, PlaysOnAProcess) {
  const Outcome faulty =
      run_misstep({"game", kLink, kDuplicating, "--json", "--", "examples/link/link.sh", "--duplicate"});
  EXPECT_EQ(faulty.field("/play/end"), R"("won")");
  EXPECT_EQ(faulty.field("/play/tests"), "1");
  EXPECT_EQ(faulty.field("/play/failure/allowed"), R"(["empty"])");
  EXPECT_THAT(
      run_misstep({"game", kLink, kDuplicating, "--max-steps", "50", "--", "examples/link/link.sh"}).out,
      HasSubstr("it showed no fault after 50 inputs in 1 run"));
}

TEST(GameCommand, RefusesOptionsThatDoNotFit) {
  EXPECT_THAT(handshake_game({"--horizon", "100001"}).err, HasSubstr("over the limit of 100,000"));
  EXPECT_EQ(handshake_game({"--with-reset", "--no-reset"}).status, 2);
  EXPECT_THAT(handshake_game({"--reset", "RESET"}).err, HasSubstr("use --with-reset"));
}

}  // namespace
}  // namespace misstep
