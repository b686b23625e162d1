#include "misstep/learn/state_names.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "learn/boxes.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/report/learning.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;

TEST(StateNames, SpellTheShortestWayIn) {
  const Mealy lock = combination_lock({0, 1, 1, 2, 0}, 3);
  EXPECT_THAT(
      name_states(lock, names({"ACK(V,V,0)", "pin", "\xc3\xa9?"}), names({"no", "yes"})).all(),
      ElementsAre("initial", "ACK_V_V_0", "ACK_V_V_0.pin", "ACK_V_V_0.pin_x2", "ACK_V_V_0.pin_x2.input3"));
}

TEST(StateNames, AreDistinctShortAndPlainForAnyInputs) {
  for (Id seed = 0; seed < 40; ++seed) {
    Random random(seed);
    Word code(200);
    for (Input& input : code) input = random.below(4);
    const Mealy machine =
        seed % 2 == 0 ? combination_lock(code, 4) : random_mealy({.states = 50, .inputs = 4}, seed);
    const Names all = name_states(machine, names({"a b", "a-b", "__start", "initial"}), names({"o0", "o1"}));
    ASSERT_EQ(all.size(), machine.state_count());
    const auto plain = testing::MatchesRegex("[a-z][a-z0-9_.]{0,79}");
    for (const std::string& name : all.all()) ASSERT_THAT(name, plain);
  }
}

TEST(StateNames, StayWithTheirStatesWhenOneIsPutBetween) {
  const Model earlier = parse_model(R"(digraph { __start -> fresh
    fresh -> warned [label="bad / denied"]; warned -> locked [label="bad / denied"]
    fresh -> fresh [label="good / ok"]; warned -> fresh [label="good / ok"]
    locked -> locked [label="bad / locked"]; locked -> locked [label="good / locked"] })",
                                    "card.dot");
  Mealy card(4, 2);
  for (State state = 0; state < 3; ++state) {
    card.set(state, 0, {0, 0});
    card.set(state, 1, {1, state + 1});
    card.set(3, state % 2, {2, 3});
  }
  const Names all = name_states(card, names({"good", "bad"}), names({"ok", "denied", "locked"}), &earlier);
  EXPECT_THAT(all.all(), ElementsAre("fresh", "warned", "bad_x2", "locked"));
}

TEST(StateNames, MakeTheSameFileWhateverTheSeedAndTheAlgorithm) {
  for (Id seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 12, .inputs = 3, .outputs = 3}, seed);
    const Learning first = learn_machine(machine);
    ASSERT_EQ(learning_dot(first), learning_dot(learn_machine(
                                       machine, {.algorithm = LearnOptions::Algorithm::kLStar, .seed = 77})));
    ASSERT_EQ(learning_dot(first), learning_dot(learn_machine(machine, {.seed = 5, .from = first.model()})));
  }
}

}  // namespace
}  // namespace misstep
