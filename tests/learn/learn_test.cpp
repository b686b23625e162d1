#include "misstep/learn/learn.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <chrono>
#include <deque>
#include <thread>

#include "learn/boxes.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/learn/equivalence/proof.hpp"
#include "support/faults.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Algorithm = LearnOptions::Algorithm;

std::uint64_t cost_to_last_round(const Learning& learning) {
  return learning.rounds.back().resets + learning.rounds.back().inputs;
}

class EachAlgorithm : public testing::TestWithParam<Algorithm> {};
INSTANTIATE_TEST_SUITE_P(Learn, EachAlgorithm, testing::Values(Algorithm::kTree, Algorithm::kLStar));

TEST_P(EachAlgorithm, LearnsRandomMachinesExactly) {
  for (Id seed = 0; seed < seed_count(60U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine =
        random_mealy({.states = 1 + seed % 30, .inputs = 1 + seed % 4, .outputs = 2 + seed % 3}, seed);
    const Learning learning = learn_machine(machine, {.algorithm = GetParam(), .seed = seed});
    ASSERT_TRUE(is_exact(learning, machine));
    EXPECT_GT(learning.exact_up_to, learning.machine.state_count());
    EXPECT_EQ(learning.rounds.back().states, learning.machine.state_count());
  }
}

// Without random tests the learner is often wrong, and then only the stated bound keeps its verdict true.
TEST_P(EachAlgorithm, IsWrongOnlyOfSystemsBeyondItsBound) {
  int wrong = 0;
  for (Id seed = 0; seed < seed_count(400U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 2 + seed % 6, .inputs = 2, .outputs = 2}, seed);
    const Id extra_states = seed % 3;
    const Learning learning =
        learn_machine(machine, {.algorithm = GetParam(), .extra_states = extra_states, .effort = 0});
    const Id states = minimize(machine).machine.state_count();
    ASSERT_LE(learning.machine.state_count(), states);
    ASSERT_EQ(learning.exact_up_to, learning.machine.state_count() + extra_states);
    if (is_exact(learning, machine)) continue;
    ++wrong;
    ASSERT_GT(states, learning.exact_up_to);
  }
  EXPECT_GT(wrong, case_count(10)) << "too few seeds reached the case";
}

TEST_P(EachAlgorithm, OpensACombinationLockWhenToldItsSize) {
  const Mealy lock = combination_lock({2, 1, 0, 2, 2, 0, 1, 0, 1, 1, 2}, 3);
  const Learning guess = learn_machine(lock, {.algorithm = GetParam()});
  EXPECT_EQ(guess.machine.state_count(), 1);
  EXPECT_LT(guess.exact_up_to, 11U);

  const Learning proof = learn_machine(lock, {.algorithm = GetParam(), .max_states = 11});
  EXPECT_TRUE(is_exact(proof, lock));
  EXPECT_EQ(proof.exact_up_to, 11U);
}

TEST(Learn, FindsALimitOnRetriesAmongManyInputs) {
  const Mealy retries = combination_lock(Word(25, 7), 12);
  EXPECT_TRUE(is_exact(learn_machine(retries, {.extra_states = 0}), retries));
}

TEST(Learn, LeavesOutOfItsProofOnlyWhatItsRunsHaveShown) {
  double with = 0;
  double without = 0;
  for (Id seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy machine = minimize(random_mealy({.states = 2 + seed % 3}, seed)).machine;
    const Id extra_states = seed % 2;
    const RunTree seen = random_runs(machine, 1 + seed % 12, 3 + seed % 7, random);
    const auto suite = missing_tests(machine, extra_states, seen, 1, Budget());
    std::vector<Word> tests = all_tests(*suite);
    for (RunTree::Node node = 1; node < seen.size(); ++node) tests.push_back(seen.run_to(node).inputs);
    ASSERT_FALSE(find_impostor(machine, tests, machine.state_count() + extra_states));
    with += suite->estimate().inputs;
    without += missing_tests(machine, extra_states, RunTree(2), 1, Budget())->estimate().inputs;
  }
  EXPECT_LT(with, 0.8 * without);
}

TEST(Learn, TestsLongerWhereCounterexamplesWereHardToFind) {
  const Learning easy = learn_machine(combination_lock({0, 1}, 4));
  const Mealy lock = combination_lock({0, 1, 3, 2, 1}, 4);
  EXPECT_LT(easy.resets + easy.inputs, 3500);
  int opened = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Learning hard = learn_machine(lock, {.effort = 3, .seed = seed});
    if (!is_exact(hard, lock)) continue;
    ++opened;
    EXPECT_GT(hard.resets + hard.inputs, 9 * cost_to_last_round(hard)) << seed;
  }
  EXPECT_GT(opened, 0);
}

TEST_P(EachAlgorithm, GivesTheSameAnswerWithAnyNumberOfCopies) {
  for (Id seed = 0; seed < seed_count(12U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 4 + 5 * seed, .inputs = 2 + seed % 4}, seed);
    const LearnOptions options{
        .algorithm = GetParam(), .extra_states = seed % 2, .effort = 0.1, .seed = seed};
    std::deque<TallyingBox> boxes;
    std::vector<Box*> copies;
    while (copies.size() < 2 + seed % 7) copies.push_back(&boxes.emplace_back(playing(machine)));
    const Learning one = learn_machine(machine, options);
    const Learning many = learn(copies, named(machine).inputs, options);
    ASSERT_EQ(renumbered(many), renumbered(one));
    ASSERT_EQ(many.exact_up_to, one.exact_up_to);
    ASSERT_EQ(many.random_tests, one.random_tests);
    ASSERT_EQ(many.rounds.size(), one.rounds.size());
  }
}

TallyingBox::Step slowly(const Mealy& machine) {
  return [play = playing(machine)](Id& state, Input input) {
    std::this_thread::sleep_for(std::chrono::microseconds(20));
    return play(state, input);
  };
}

TEST(Learn, EndsWithAProofWhenTimeIsShort) {
  const Mealy machine = random_mealy({.states = 5}, 1);
  TallyingBox box(slowly(machine));
  const Learning learning = learn(box, named(machine).inputs, {.effort = 1e9}, Budget(2));
  EXPECT_TRUE(is_exact(learning, machine)) << learning.stopped;
  EXPECT_TRUE(learning.hurried);
  EXPECT_GE(learning.exact_up_to, learning.machine.state_count());
}

TEST(Learn, SaysHowFarItGotWhenTheProofAskedForDoesNotFit) {
  const Mealy machine = random_mealy({.states = 5, .inputs = 4}, 1);
  TallyingBox box(slowly(machine));
  const Learning learning = learn(box, named(machine).inputs, {.extra_states = 10, .effort = 0}, Budget(2));
  EXPECT_THAT(learning.stopped, HasSubstr("the time limit leaves no room for a proof for"));
  EXPECT_GE(learning.exact_up_to, learning.machine.state_count());
}

TEST(LearnFrom, GoesOnFromAModelAndTheRunsSoFar) {
  for (Id seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy machine = random_mealy({.states = 12, .inputs = 3}, seed);
    const Model model = named(with_faults(machine, 10, random));
    TallyingBox box(playing(machine));
    Pool pool(box, model.outputs);
    Oracle oracle(pool, 3);
    (void)oracle.ask(Word{0, 1, 2, 2, 1, 0});
    const Learning learning = learn_from(oracle, model, {.extra_states = 1, .effort = 0.2});
    ASSERT_TRUE(is_exact(learning, machine));
    ASSERT_EQ(learning.exact_up_to, learning.machine.state_count() + 1);
    ASSERT_EQ(learning.inputs, box.inputs);
  }
}

TEST(LearnFrom, ProvesASmallSystemForTheLeastBound) {
  const Mealy lock = combination_lock({0, 1, 1, 0, 1, 0}, 2);
  TallyingBox box(playing(lock));
  Pool pool(box, Names());
  Oracle oracle(pool, 2);
  const Model open = named(combination_lock({0}, 2));
  EXPECT_TRUE(is_exact(learn_from(oracle, open, {.extra_states = 0, .least_bound = 6, .effort = 0}), lock));
}

TEST(LearnFrom, SendsNothingForAPartialModel) {
  TallyingBox box(playing(random_mealy({}, 1)));
  Pool pool(box, Names());
  Oracle oracle(pool, 2);
  const Learning learning = learn_from(oracle, named(random_mealy({.states = 9, .defined = 0.6}, 1)));
  EXPECT_THAT(learning.stopped, HasSubstr("leaves inputs open"));
  EXPECT_FALSE(learning.has_model());
  EXPECT_EQ(box.inputs, 0);
}

TEST(Learn, CostsLessThanLStar) {
  const Mealy machine = random_mealy({.states = 60, .inputs = 8, .outputs = 3}, 1);
  EXPECT_LT(1.2 * cost_to_last_round(learn_machine(machine)),
            cost_to_last_round(learn_machine(machine, {.algorithm = Algorithm::kLStar})));
}

TEST(Learn, TradesResetsForInputsWhenTheyAreDear) {
  const Mealy machine = random_mealy({.states = 20, .inputs = 4}, 1);
  const Learning dear = learn_machine(machine, {.reset_cost = 100});
  EXPECT_TRUE(is_exact(dear, machine));
  EXPECT_LT(1.4 * dear.resets, learn_machine(machine).resets);
}

TEST(Learn, SaysWhenTheBoundIsWrongOrOutOfReach) {
  const Mealy machine = random_mealy({.states = 10, .inputs = 3}, 1);
  const Learning over = learn_machine(machine, {.max_states = 4});
  EXPECT_EQ(over.stopped, "the system has more than the 4 states that it was said to have");
  EXPECT_FALSE(over.exact_up_to);

  const Learning far = learn_machine(machine, {.max_states = 100});
  EXPECT_THAT(far.stopped, HasSubstr("a proof for 100 states would take more than"));
  EXPECT_FALSE(shortest_difference(machine, renumbered(far)));
  EXPECT_LT(far.exact_up_to, 100U);
}

TEST(Learn, KeepsWhatItHasWhenStoppedAtAnyInput) {
  const Mealy machine = random_mealy({.states = 12, .inputs = 3}, 2);
  for (std::uint64_t limit = 1; limit < 2000; limit += 1 + limit / 8) {
    SCOPED_TRACE(fmt::format("stopped after {} inputs", limit));
    TallyingBox box([&, play = playing(machine)](Id& state, Input input) {
      if (box.inputs > limit) throw OutOfBudget("interrupted");
      return play(state, input);
    });
    const Learning learning = learn(box, named(machine).inputs);
    ASSERT_EQ(learning.stopped, "interrupted");
    ASSERT_TRUE(learning.has_model());
    ASSERT_LE(learning.machine.state_count(), minimize(machine).machine.state_count());
    ASSERT_EQ(AccessTree(learning.machine).order().size(), learning.machine.state_count());
  }
}

TEST_P(EachAlgorithm, FindsTheStatesOfAnEarlierModelWithoutCounterexamples) {
  const Mealy lock = combination_lock({2, 1, 0, 2, 2, 0, 1, 0, 1, 1, 2, 0, 0, 1}, 3);
  const Learning learning = learn_machine(lock, {.algorithm = GetParam(), .from = named(lock)});
  EXPECT_TRUE(is_exact(learning, lock));
}

TEST(Learn, BelievesNothingThatAnEarlierModelSays) {
  for (Id seed = 0; seed < seed_count(60U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy machine = random_mealy({.states = 12, .inputs = 3}, seed);
    const Mealy earlier = seed % 2 == 0
                              ? with_faults(machine, 3, random)
                              : random_mealy({.states = 20, .inputs = 2 + seed % 3, .defined = 0.8}, seed);
    ASSERT_TRUE(is_exact(learn_machine(machine, {.from = named(earlier)}), machine));
  }
}

TEST_P(EachAlgorithm, StopsAtACounterInTheReplies) {
  TallyingBox box([](Id& count, Input input) { return input == 1 ? std::to_string(++count) : "pong"; });
  const Learning learning = learn(box, names({"ping", "next"}), {.algorithm = GetParam()});
  EXPECT_EQ(learning.stopped, "the system does not seem to be finite");
  ASSERT_TRUE(learning.growth);
  EXPECT_EQ(learning.growth->kind, Growth::Kind::kReplies);
  EXPECT_THAT(learning.growth->loop, ElementsAre(1));
  EXPECT_THAT(learning.output_names.spell(learning.growth->replies), ElementsAre("1", "2", "3", "4"));
}

TallyingBox::Step stack_of(Id capacity) {
  return [capacity](Id& depth, Input input) -> std::string {
    if (input == 0) depth = std::min(capacity, depth + 1);
    if (input == 1 && depth == 0) return "empty";
    if (input == 1) --depth;
    return "ok";
  };
}

TEST_P(EachAlgorithm, StopsAtAnEndlessStackAndLearnsABoundedOne) {
  TallyingBox endless(stack_of(kNone));
  const Learning stopped = learn(endless, names({"push", "pop", "peek"}), {.algorithm = GetParam()});
  ASSERT_TRUE(stopped.growth);
  EXPECT_EQ(stopped.growth->kind, Growth::Kind::kNesting);
  EXPECT_THAT(stopped.growth->loop, ElementsAre(0));
  EXPECT_THAT(stopped.growth->undo, ElementsAre(1));

  TallyingBox bounded(stack_of(12));
  const Learning done = learn(bounded, names({"push", "pop", "peek"}), {.algorithm = GetParam()});
  EXPECT_EQ(done.stopped, "");
  EXPECT_EQ(done.machine.state_count(), 13);
}

TEST(Learn, LearnsACounterThatWraps) {
  TallyingBox box([](Id& count, Input input) { return std::to_string(count = (count + input) % 256); });
  const Learning learning = learn(box, names({"read", "add"}));
  EXPECT_EQ(learning.stopped, "");
  EXPECT_EQ(learning.machine.state_count(), 256);
}

TEST(LearnWithoutReset, PredictsTheBoxFromWhereItWasLeft) {
  int from_the_start = 0;
  for (Id seed = 0; seed < seed_count(60U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 1 + seed % 15, .inputs = 2 + seed % 2, .outputs = 2}, seed);
    TallyingBox box(playing(machine));
    const Learning learning = learn(box, named(machine).inputs, {.no_reset = true, .seed = seed});
    ASSERT_EQ(learning.stopped, "");
    ASSERT_EQ(box.resets, 1);
    ASSERT_EQ(learning.inputs, box.inputs);
    ASSERT_FALSE(shortest_difference(machine, box.state, renumbered(learning), learning.homing->now));
    from_the_start += int{is_exact(learning, machine)};
  }
  EXPECT_GT(from_the_start, case_count(30));
}

TEST(LearnWithoutReset, StopsAtNoise) {
  TallyingBox box(with_noise(random_mealy({.states = 5}, 1), 0.05, 1));
  const Learning learning = learn(box, names({"a", "b"}), {.no_reset = true});
  EXPECT_NE(learning.stopped, "");
  EXPECT_FALSE(learning.exact_up_to);
}

}  // namespace
}  // namespace misstep
