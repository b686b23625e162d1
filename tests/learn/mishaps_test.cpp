#include <fmt/core.h>
#include <gmock/gmock.h>

#include <chrono>
#include <deque>
#include <thread>

#include "learn/boxes.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

TEST(Mishaps, OutvotesOneWrongReplyWhereverItComes) {
  for (Id seed = 0; seed < seed_count(60U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 3 + seed % 6, .inputs = 2 + seed % 2}, seed);
    const bool unheard_of = seed % 3 == 0;
    const std::uint64_t when = 1 + seed * seed / 4;
    std::deque<TallyingBox> boxes;
    std::vector<Box*> copies{&boxes.emplace_back(with_glitch(machine, when, unheard_of ? "o9" : "o0"))};
    if (seed % 4 == 3) copies.push_back(&boxes.emplace_back(playing(machine)));
    const Learning learning = learn(copies, named(machine).inputs);
    ASSERT_TRUE(is_exact(learning, machine)) << learning.stopped;
    if (!unheard_of || copies.size() > 1 || learning.inputs < when) continue;
    ASSERT_EQ(learning.outvoted.size(), 1);
    ASSERT_EQ(learning.output_names[learning.outvoted.front().second.outputs.back()], "o9");
  }
}

TEST(Mishaps, OutvotesRareNoise) {
  for (Id seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 12, .inputs = 4, .outputs = 3}, seed);
    TallyingBox box(with_noise(machine, 0.001, seed));
    const Learning learning = learn(box, named(machine).inputs);
    ASSERT_TRUE(is_exact(learning, machine)) << learning.stopped;
  }
}

TEST(Mishaps, CountsALateReplyAndGoesOn) {
  const Mealy machine = random_mealy({.states = 6}, 1);
  TallyingBox box([&, play = playing(machine)](Id& state, Input input) {
    if (box.inputs == 100) throw LateReply("late");
    return play(state, input);
  });
  const Learning learning = learn(box, named(machine).inputs);
  EXPECT_TRUE(is_exact(learning, machine));
  EXPECT_EQ(learning.late_replies, 1);
}

TEST(Mishaps, ShowsAFlakyBoxOrOutvotesIt) {
  for (Id seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Mealy machine = random_mealy({.states = 6, .inputs = 2, .outputs = 3}, seed);
    TallyingBox box(with_noise(machine, 0.05, seed));
    const Learning once = learn(box, named(machine).inputs);
    ASSERT_TRUE(once.flaky);
    EXPECT_EQ(once.flaky_cause.kind, FlakyCause::Kind::kNoise);
    EXPECT_FALSE(once.exact_up_to);
    const auto& [first, second] = *once.flaky;
    EXPECT_EQ(first.inputs, second.inputs);
    EXPECT_EQ(agreement(first.outputs, second.outputs), first.inputs.size() - 1);

    EXPECT_TRUE(is_exact(learn(box, named(machine).inputs, {.repeat = 3}), machine));
  }
}

TEST(Mishaps, GivesUpAVoteWithoutAMajority) {
  TallyingBox box([next = 0](Id&, Input) mutable { return std::to_string(next++); });
  EXPECT_TRUE(learn(box, names({"a"}), {.repeat = 3}).flaky);
}

TEST(Mishaps, NamesTheRunThatLeaksThroughAReset) {
  // The state counts inputs. What `save` leaves behind shows for one more run.
  TallyingBox box([saved = false, loaded = false](Id& state, Input input) mutable {
    if (state++ == 0) loaded = std::exchange(saved, false);
    saved = saved || input == 1;
    return input == 0 && loaded ? "found" : "ok";
  });
  const Learning learning = learn(box, names({"load", "save"}));
  ASSERT_TRUE(learning.flaky);
  EXPECT_EQ(learning.flaky_cause.kind, FlakyCause::Kind::kLeakingReset);
}

TEST(Mishaps, DoesNotOutvoteALastingChange) {
  TallyingBox box([locked = false](Id&, Input input) mutable {
    const bool was = std::exchange(locked, locked || input == 2);
    return was ? "locked" : "ok";
  });
  const Learning learning = learn(box, names({"read", "write", "lock"}));
  ASSERT_TRUE(learning.flaky);
  EXPECT_EQ(learning.flaky_cause.kind, FlakyCause::Kind::kLastingChange);
}

TEST(Mishaps, TellsATimerFromALeak) {
  constexpr double kSession = 0.5;
  TallyingBox box([last = now()](Id& state, Input) mutable {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    const double idle = now() - std::exchange(last, now());
    return state++ > 0 && idle > kSession ? "expired" : "ok";
  });
  Pool pool(box, names({"ok", "expired"}));
  Oracle oracle(pool, 1);
  EXPECT_EQ(guess_cause(oracle, {{{0, 0}, {0, 0}}, {{0, 0}, {0, 1}}}).kind, FlakyCause::Kind::kTimer);
}

}  // namespace
}  // namespace misstep
