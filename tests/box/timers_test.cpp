#include "misstep/box/timers.hpp"

#include <gmock/gmock.h>

#include "box/rig.hpp"

namespace misstep {
namespace {

/// After `open` it says so, and after `hold` seconds it locks. It tells its state when asked with `?`.
BoxOptions door(const std::string& hold, const std::string& announce = "echo lock") {
  return {.command = {"bash", "-c",
                      "s=shut; while read x; do [ $x = open ] && s=open; echo $s; [ $s = open ] || continue; "
                      "while read -t " +
                          hold + " x; do echo $s; done; s=shut; " + announce + "; done"},
          .reset_word = "?",
          .real_timers = true};
}

Dialogue door_dialogue() { return {Rig::letters("open after(600ms)")}; }

TEST(Timers, AreReadFromTheirNames) {
  EXPECT_EQ(adapter::timer_seconds("after(400ms)"), 0.4);
  EXPECT_EQ(adapter::timer_seconds("after(5s) [armed]"), 5);
  for (const char* other : {"after", "after(lunch)", "after(5s)x", "wait(5s)"})
    EXPECT_EQ(adapter::timer_seconds(other), std::nullopt) << other;
}

TEST(Timers, CountFromTheLastFiringAndForgiveOneThatWasHeardLate) {
  adapter::TimerClock clock;
  clock.start(0);
  EXPECT_FALSE(clock.fired(1, 0.9, 1.0));  // other inputs took most of its time
  EXPECT_FALSE(clock.fired(1, 1.0, 2.9));
  EXPECT_FALSE(clock.fired(1, 2.9, 3.0));
  EXPECT_TRUE(clock.fired(1, 3.0, 3.1));
}

TEST(Timers, WhatTheSystemSaysUnaskedIsTheOutput) {
  EXPECT_EQ(Rig(door("0.6"), door_dialogue()).run("ab"), "open lock");
  EXPECT_EQ(Rig(door("0.05"), door_dialogue()).run("ab"), "open lock+TOO_EARLY");
  Rig stuck(door("60"), door_dialogue());
  EXPECT_EQ(stuck.run("ab"), "open NOT_FIRED");
  EXPECT_THAT(stuck.diagnostics(), testing::HasSubstr("Nothing came within 1.2 s"));
}

TEST(Timers, OneMayEndTheProgramOrSpeakOnAnotherConnection) {
  EXPECT_EQ(Rig(door("0.6", "exit"), door_dialogue()).run("abb"), "open CLOSED CLOSED");
  const Files files;
  const std::string adapter =
      files.add("a.toml", R"toml(command = ["sh", "-c", "read x; echo ok; sleep 0.6; echo ring; cat"]
    connections = ["x", "y"]
    inputs.open = { on = "y", text = "set" })toml");
  EXPECT_EQ(Rig({.adapter = adapter, .real_timers = true}, door_dialogue()).run("ab"), "ok y:ring");
}

TEST(Timers, OneWithoutAnActionMayPassInSilence) {
  Dialogue dialogue = door_dialogue();
  dialogue.timers_without_action.add("after(600ms)");
  EXPECT_EQ(Rig(door("0.3", ":"), dialogue).run("ab"), "open -");
}

TEST(Timers, AProbeShowsWhenOneFires) {
  const Files files;
  const auto run = [&](const std::string& hold) {
    files.add("door.py", R"py(import sys, time
until = 0
for line in sys.stdin:
    if line == "open\n": until = time.monotonic() + float(sys.argv[1])
    print("open" if time.monotonic() < until else "shut"))py");
    const std::string adapter =
        files.add("a.toml", "command = ['python3', '-S', 'door.py', '" + hold + "']\nprobe = '?'");
    return Rig({.adapter = adapter, .real_timers = true}, door_dialogue()).run("ab");
  };
  EXPECT_EQ(run("0.6"), "open shut");
  EXPECT_EQ(run("0.1"), "open shut+TOO_EARLY");
  EXPECT_EQ(run("60"), "open open");
}

}  // namespace
}  // namespace misstep
