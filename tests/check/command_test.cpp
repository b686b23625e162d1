#include <gmock/gmock.h>

#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kVendingModel = "examples/vending/model.dot";
constexpr const char* kVendingProgram = "examples/vending/vending.sh";

Outcome check_vending(std::vector<std::string> options) {
  options.insert(options.begin(), "check");
  options.insert(options.end(), {"--inputs-from", kVendingModel, "--", kVendingProgram});
  return run_misstep(options);
}

TEST(CheckCommand, PassesWithItsBound) {
  const Outcome outcome = check_vending({"--ltl", "G (tea -> X !tea) & G !cofee", "--max-states", "3"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, StartsWith("PASS  The property holds, if the system has at most 3 states."));
  EXPECT_THAT(outcome.out, HasSubstr("names cofee, which the system never said"));
}

TEST(CheckCommand, RefusesAnInputThatDoesNotExist) {
  for (const auto& [rule, name] :
       std::vector<std::pair<std::string, std::string>>{{"G (cancel -> X !tea)", "cancel"},
                                                        {"G !(cancel & X tea)", "cancel"},
                                                        {"G (!Psuh | !beep)", "Psuh"},
                                                        {"G !\"cancel/tea\"", "cancel"}}) {
    const Outcome outcome = check_vending({"--ltl", rule, "--max-states", "2"});
    EXPECT_EQ(outcome.status, 2) << rule;
    EXPECT_THAT(outcome.err, HasSubstr("names \"" + name + "\", which is not among the inputs"));
  }
  EXPECT_EQ(check_vending({"--ltl", "G F cancel", "--match", "inputs"}).status, 2);
  const Outcome model =
      run_misstep({"check", kVendingModel, "--inputs", "coin,push", "--against", kVendingModel});
  EXPECT_EQ(model.status, 2);
  EXPECT_THAT(model.err, testing::ContainsRegex("model.dot:[0-9]+: the property names \"refund\""));
}

TEST(CheckCommand, LetsARuleForbidAnOutputThatNeverComes) {
  for (const char* rule : {"G !coins", "G (push -> !error)", "G (coin | error -> !tea)"})
    EXPECT_EQ(check_vending({"--ltl", rule, "--max-states", "2"}).status, 0) << rule;
  EXPECT_EQ(check_vending({"--ltl", "G (error -> X beep)", "--outputs", "error", "--max-states", "2"}).status,
            0);
}

TEST(CheckCommand, ShowsAPrefixThatNothingMends) {
  const std::string rule = "G (coin & X (coin & X push) -> X X coffee)";
  const Outcome outcome = check_vending({"--ltl", rule});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("coin / beep,  coin / beep,  push / tea\n"));
  EXPECT_THAT(outcome.out, HasSubstr("Right would have been: coffee."));

  const Outcome json = check_vending({"--ltl", rule, "--json"});
  EXPECT_EQ(json.field("/verdict"), R"("fail")");
  EXPECT_EQ(json.field("/failure/inputs"), R"(["coin","coin","push"])");
  EXPECT_EQ(json.field("/failure/observed"), R"(["beep","beep","tea"])");
}

TEST(CheckCommand, ShowsALoopWithItsBound) {
  const Outcome outcome = check_vending({"--ltl", "G F coin & G F push -> G F coffee", "--max-states", "20"});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("again and again:"));
  EXPECT_THAT(outcome.out, HasSubstr("went round 20 times, so it does for ever if it has at most 20 states"));
}

TEST(CheckCommand, TakesThePropertyFromAFile) {
  const Files files;
  EXPECT_EQ(check_vending({kVendingModel, "--json"}).field("/failure/observed").substr(0, 15),
            R"(["beep","beep",)");
  EXPECT_EQ(
      check_vending({files.add("paid.re", "(beep+ tea?)*"), "--ignore-unknown", "--max-states", "2"}).status,
      0);
  const Outcome broken = check_vending({files.add("rules.ltl", "G (coin ->\n& tea)")});
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("rules.ltl:2: "));
}

}  // namespace
}  // namespace misstep
