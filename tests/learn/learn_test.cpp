#include "misstep/learn/learn.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "learn/boxes.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/identify/minimize.hpp"
#include "support/faults.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Algorithm = LearnOptions::Algorithm;

Learning learn_machine(const Mealy& machine, const LearnOptions& options = {}) {
  TallyingBox box(playing(machine));
  Learning learning = learn(box, named(machine).inputs, options);
  EXPECT_EQ(learning.resets, box.resets);
  EXPECT_EQ(learning.inputs, box.inputs);
  return learning;
}

bool is_exact(const Learning& learning, const Mealy& machine) {
  return learning.stopped.empty() && !shortest_difference(machine, renumbered(learning)) &&
         learning.machine.state_count() == minimize(machine).machine.state_count();
}

std::uint64_t cost_to_last_round(const Learning& learning) {
  return learning.rounds.back().resets + learning.rounds.back().inputs;
}

class EachAlgorithm : public testing::TestWithParam<Algorithm> {};
INSTANTIATE_TEST_SUITE_P(Learn, EachAlgorithm, testing::Values(Algorithm::kTree, Algorithm::kLStar));

TEST_P(EachAlgorithm, LearnsRandomMachinesExactly) {
  for (Id seed = 0; seed < 150; ++seed) {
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
  for (Id seed = 0; seed < 1500; ++seed) {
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
  EXPECT_GT(wrong, 50) << "too few seeds reached the case";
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

TEST(Learn, CostsLessThanLStar) {
  const Mealy machine = random_mealy({.states = 60, .inputs = 8, .outputs = 3}, 1);
  EXPECT_LT(1.2 * cost_to_last_round(learn_machine(machine)),
            cost_to_last_round(learn_machine(machine, {.algorithm = Algorithm::kLStar})));
}

TEST(Learn, TradesResetsForInputsWhenTheyAreDear) {
  const Mealy machine = random_mealy({.states = 20, .inputs = 4}, 1);
  const Learning dear = learn_machine(machine, {.reset_cost = 100});
  EXPECT_TRUE(is_exact(dear, machine));
  EXPECT_LT(2 * dear.resets, learn_machine(machine).resets);
}

TEST(Learn, SaysWhenTheBoundIsWrongOrOutOfReach) {
  const Mealy machine = random_mealy({.states = 10, .inputs = 3}, 1);
  const Learning over = learn_machine(machine, {.max_states = 4});
  EXPECT_EQ(over.stopped, "the system has more than the 4 states of --max-states");
  EXPECT_FALSE(over.exact_up_to);

  const Learning far = learn_machine(machine, {.max_states = 100});
  EXPECT_THAT(far.stopped, HasSubstr("a proof for 100 states would take more than"));
  EXPECT_FALSE(shortest_difference(machine, renumbered(far)));
  EXPECT_LT(far.exact_up_to, 100U);
}

TEST(Learn, KeepsWhatItHasWhenStoppedAtAnyInput) {
  const Mealy machine = random_mealy({.states = 12, .inputs = 3}, 2);
  for (std::uint64_t limit = 1; limit < 4000; limit += 1 + limit / 8) {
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
  for (Id seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy machine = random_mealy({.states = 12, .inputs = 3}, seed);
    const Mealy earlier = seed % 2 == 0
                              ? with_faults(machine, 3, random)
                              : random_mealy({.states = 20, .inputs = 2 + seed % 3, .defined = 0.8}, seed);
    ASSERT_TRUE(is_exact(learn_machine(machine, {.from = named(earlier)}), machine));
  }
}

TallyingBox::Step with_noise(const Mealy& machine, double share, std::uint64_t seed) {
  return [play = playing(machine), share, random = Random(seed)](Id& state, Input input) mutable {
    const std::string output = play(state, input);
    return random.chance(share) ? "o" + std::to_string(random.below(3)) : output;
  };
}

TEST(Learn, ShowsAFlakyBoxOrOutvotesIt) {
  for (Id seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 6, .inputs = 2, .outputs = 3}, seed);
    TallyingBox box(with_noise(machine, 0.05, seed));
    const Learning once = learn(box, named(machine).inputs);
    ASSERT_TRUE(once.flaky);
    EXPECT_FALSE(once.has_model());
    EXPECT_FALSE(once.exact_up_to);
    const auto& [first, second] = *once.flaky;
    EXPECT_EQ(first.inputs, second.inputs);
    EXPECT_EQ(agreement(first.outputs, second.outputs), first.inputs.size() - 1);

    EXPECT_TRUE(is_exact(learn(box, named(machine).inputs, {.repeat = 3}), machine));
  }
}

TEST(Learn, GivesUpAVoteWithoutAMajority) {
  TallyingBox box([next = 0](Id&, Input) mutable { return std::to_string(next++); });
  EXPECT_TRUE(learn(box, names({"a"}), {.repeat = 3}).flaky);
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
  for (Id seed = 0; seed < 120; ++seed) {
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
  EXPECT_GT(from_the_start, 60);
}

TEST(LearnWithoutReset, StopsAtNoise) {
  TallyingBox box(with_noise(random_mealy({.states = 5}, 1), 0.05, 1));
  const Learning learning = learn(box, names({"a", "b"}), {.no_reset = true});
  EXPECT_NE(learning.stopped, "");
  EXPECT_FALSE(learning.exact_up_to);
}

class Cache : public testing::Test {
 protected:
  [[nodiscard]] std::string refusal(const Mealy& machine) const {
    return error_of([&] { learn_machine(machine, options_); });
  }

  Files files_;
  Mealy machine_ = minimize(random_mealy({.states = 10, .inputs = 3}, 5)).machine;
  LearnOptions options_{.cache = files_.path("cache.jsonl"), .fingerprint = "build 1"};
};

TEST_F(Cache, ResumesFromAFileCutAtAnyByte) {
  const Learning whole = learn_machine(machine_, options_);
  EXPECT_EQ(whole.cache->recalled, 0);
  const std::string text = read_bytes(options_.cache);
  for (std::size_t length = 0; length < text.size(); length += 1 + length) {
    SCOPED_TRACE(fmt::format("cut at {}", length));
    files_.add("cache.jsonl", text.substr(0, length));
    const Learning resumed = learn_machine(machine_, options_);
    ASSERT_EQ(resumed.machine, whole.machine);
    ASSERT_TRUE(read_bytes(options_.cache) == text) << "an answer was lost, or asked for twice";
  }
  const Learning again = learn_machine(machine_, options_);
  EXPECT_EQ(again.cache->recalled, again.cache->work);
  EXPECT_EQ(again.resets, again.cache->retried);
  EXPECT_LT(5 * again.inputs, whole.inputs);
}

TEST_F(Cache, ResumesFromAFileThatWasSavedAgain) {
  learn_machine(machine_, options_);
  const std::string reordered =
      replace_all(read_bytes(options_.cache), R"("misstep_cache":1,"box":"build 1")",
                  R"("box": "build 1", "misstep_cache": 1)");
  ASSERT_TRUE(reordered.starts_with(R"({"box")"));
  files_.add("cache.jsonl", "\xEF\xBB\xBF" + replace_all(reordered, "\n", "\r\n"));
  const Learning again = learn_machine(machine_, options_);
  EXPECT_EQ(again.cache->recalled, again.cache->work);
}

TEST_F(Cache, NoticesEveryChangedTransition) {
  learn_machine(machine_, options_);
  for (State state = 0; state < machine_.state_count(); ++state) {
    for (Input input = 0; input < machine_.input_count(); ++input) {
      Mealy build = machine_;
      build.set(state, input,
                {build.move(state, input).output, (build.move(state, input).to + 1) % build.state_count()});
      EXPECT_THAT(refusal(build), HasSubstr("the system has changed since the cache was made"));
    }
  }
}

TEST_F(Cache, RefusesAnotherProgramAlphabetOrVersionAndLeavesTheFileAlone) {
  learn_machine(machine_, options_);
  const std::string text = read_bytes(options_.cache);
  EXPECT_THAT(refusal(random_mealy({.inputs = 2}, 1)),
              HasSubstr("cache.jsonl:1: the cache was made with other inputs"));
  options_.fingerprint = "build 2";
  EXPECT_THAT(refusal(machine_), HasSubstr("cache.jsonl:1: the cache was made with another program"));
  EXPECT_TRUE(read_bytes(options_.cache) == text);

  files_.add("cache.jsonl", replace_all(text, R"("misstep_cache":1)", R"("misstep_cache":2)"));
  EXPECT_THAT(refusal(machine_), HasSubstr("the cache has version 2, and this program reads version 1"));
  const std::string with_cr = replace_all(text, "\n", "\r");
  files_.add("cache.jsonl", with_cr);
  EXPECT_THAT(refusal(machine_), HasSubstr("the lines of this cache end in CR"));
  EXPECT_TRUE(read_bytes(options_.cache) == with_cr);
  files_.add("cache.jsonl", text.substr(text.find('\n') + 1));
  EXPECT_THAT(refusal(machine_), HasSubstr("this is not a cache"));
  files_.add("cache.jsonl", "a precious line without an end");
  EXPECT_THAT(refusal(machine_), HasSubstr("this is not a cache"));
  EXPECT_EQ(read_bytes(options_.cache), "a precious line without an end");
}

TEST_F(Cache, NamesADamagedLine) {
  learn_machine(machine_, options_);
  const std::string text = read_bytes(options_.cache);
  const std::string start =
      text.substr(0, text.find('\n') + 1) + R"({"inputs":["i0"],"outputs":["o0"]})" + '\n';
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"inputs":["i0"],"outputs":["o1"]})", "this run contradicts an earlier one"},
           {R"({"inputs":["i7"],"outputs":["o1"]})", "\"i7\" is not among the inputs"},
           {R"({"inputs":["i0"]})", "this run has no outputs"},
           {"nonsense", ""}}) {
    files_.add("cache.jsonl", start + line + '\n');
    EXPECT_THAT(refusal(machine_), HasSubstr("cache.jsonl:3: " + cause));
  }
}

}  // namespace
}  // namespace misstep
