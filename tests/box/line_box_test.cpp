#include <gmock/gmock.h>

#include <thread>

#include "box/system.hpp"
#include "misstep/base/process.hpp"
#include "misstep/box/channel.hpp"
#include "misstep/box/network.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

BoxOptions shell(const std::string& script) { return {.command = {"sh", "-c", script}}; }

BoxOptions python(const std::string& script) {
  return {
      .command = {"env", "-u", "PYTHONUNBUFFERED", "python3", "-S", "-c", "import os, sys, time\n" + script}};
}

BoxOptions with_reset(BoxOptions options) {
  options.reset_word = "RESET";
  return options;
}

BoxOptions impatient(BoxOptions options) {
  options.reply_seconds = 0.3;
  return options;
}

constexpr const char* kCounter =
    R"(n=0; while read x; do [ $x = RESET ] && n=-1; n=$((n+1)); echo $x$n; done)";

TEST(LineBox, ResetsByRestartOrByWord) {
  for (const BoxOptions& options : {shell(kCounter), with_reset(shell(kCounter))}) {
    System system(options);
    EXPECT_EQ(system.run("abc"), "a1 b2 c3");
    EXPECT_EQ(system.run("ca"), "c1 a2");
  }
}

TEST(LineBox, DropsColoursAndWhiteSpace) {
  EXPECT_EQ(System(shell(R"(while read x; do printf ' \033[1;32m%s\033[0m \r\n' $x; done)")).run("ab"),
            "a b");
}

TEST(LineBox, SpellsOutBytesThatAreNotUtf8) {
  EXPECT_EQ(System(shell(R"(read x; printf 'ferm\351\n'; read x; printf 'ferm\303\251\n')")).run("aa"),
            "ferm\\xe9 fermé");
}

TEST(LineBox, HearsProgramsThatDoNotFlush) {
  EXPECT_EQ(System(python("for x in sys.stdin: print(x.strip().upper())")).run("ab"), "A B");
  EXPECT_EQ(System({.command = {"sed", "s/a/x/"}}).run("ab"), "x b");
}

TEST(LineBox, KeepsHearingThemInLongRuns) {
  const std::string many(12'000, 'a');
  for (const char* flush : {"False", "x != 'b\\n'"}) {
    System system(
        impatient(with_reset(python(std::string("for x in sys.stdin: print(x[0], flush=") + flush + ")"))));
    system.run(many);
    EXPECT_EQ(system.run("abc"), "a b c");
  }
}

TEST(LineBox, NamesABufferThatEvenATerminalDoesNotEmpty) {
  const BoxOptions options = impatient(shell("read x && echo $x; sed s/a/x/ | cat"));
  EXPECT_THAT(objection(options, "aa"), HasSubstr("holds its output in a buffer"));
}

TEST(LineBox, SilenceIsAnOutputDespiteAFarewell) {
  System system(impatient(shell("while read x; do [ $x = b ] || echo $x; done; echo bye")));
  EXPECT_EQ(system.run("abc"), "a SILENCE c");
  EXPECT_THAT(system.diagnostics(), HasSubstr("No reply came within 0.3 s"));
  EXPECT_EQ(system.run("c"), "c");
}

TEST(LineBox, ALateReplyIsNoVerdict) {
  const BoxOptions options = impatient(shell("while read x; do [ $x = b ] && sleep 0.4; echo $x; done"));
  EXPECT_THAT(objection(options, "abc"), HasSubstr("--reply-timeout"));
}

TEST(LineBox, ASlowStartIsNotSilence) {
  System system(impatient(shell("sleep 0.5; cat")));
  EXPECT_EQ(system.run("a"), "a");
  EXPECT_EQ(System(impatient(shell("read x; sleep 0.5; echo $x"))).run("a"), "a");
}

TEST(LineBox, ACrashAndAnExitAreOutputs) {
  const char* const script =
      "while read x; do case $x in b) echo oops >&2; kill -9 $$;; c) exit;; esac; echo $x; done";
  for (const BoxOptions& options : {shell(script), with_reset(shell(script))}) {
    System system(options);
    EXPECT_EQ(system.run("aba"), "a CRASH CRASH");
    EXPECT_EQ(system.diagnostics(),
              "The program ended with signal SIGKILL.\nIts standard error ended with:\n  oops");
    EXPECT_EQ(system.run("aca"), "a CLOSED CLOSED");
    EXPECT_EQ(system.run("b"), "CRASH");
  }
}

TEST(LineBox, SaysWhyAProgramDoesNotStart) {
  EXPECT_THAT(objection({.command = {"no-such-program"}}, "a"),
              HasSubstr("cannot start \"no-such-program\""));
  EXPECT_EQ(objection(shell("echo no config >&2; exit 4"), "a"),
            "the program ended with exit status 4 before it read any input\n"
            "Its standard error ended with:\n  no config");
  BoxOptions deaf = shell("sleep 60");
  deaf.start_seconds = 0.1;
  EXPECT_THAT(objection(deaf, "a"), HasSubstr("read no input within 0.1 s"));
}

TEST(Channel, WhatIsSentAfterAProgramHasEndedIsUnread) {
  Channel channel({.words = {"true"}}, Channel::Through::kPipe, Channel::kMerged, {}, Budget());
  ASSERT_EQ(channel.receive(now() + 20), Channel::Got::kEnd);
  channel.send("a\n");
  EXPECT_EQ(channel.unread(), 2U);
}

TEST(LineBox, RefusesLinesThatWouldShiftTheReplies) {
  for (const char* script :
       {"echo hello; cat", "echo hello; sleep 0.3; cat", "while read x; do echo $x; echo; done",
        "while read x; do echo $x; [ $x = b ] && sleep 0.05 && echo more; done"}) {
    SCOPED_TRACE(script);
    EXPECT_THAT(objection(shell(script), "abc"), HasSubstr("more than one line for each input"));
    EXPECT_THAT(objection(with_reset(shell(script)), "abc"), HasSubstr("more than one line for each input"));
  }
}

TEST(LineBox, SkipsADeclaredBanner) {
  BoxOptions options = shell("echo hello; echo there; cat");
  options.banner_lines = 2;
  EXPECT_EQ(System(options).run("ab"), "a b");
}

TEST(LineBox, RefusesHalfALineAndAnEndlessOne) {
  EXPECT_THAT(objection(impatient(shell("read x; echo; read x; printf ok; read x")), "aa"),
              HasSubstr("no line break"));
  EXPECT_THAT(objection(shell("read x; cat /dev/zero"), "a"), HasSubstr("longer than the limit"));
}

TEST(LineBox, AFloodOnStandardErrorDoesNotBlock) {
  EXPECT_EQ(System(shell("while read x; do head -c 300000 /dev/zero >&2; echo $x; done")).run("ab"), "a b");
}

TEST(LineBox, HonoursTheBudget) {
  EXPECT_EQ(error_of([] { System(shell("read x; sleep 60"), Budget(0.1)).run("a"); }),
            "the time limit was reached");
}

TEST(LineBox, KillsGrandchildren) {
  const std::string child = System(shell("read x; sleep 60 & echo $!; wait")).run("a");
  const auto is_gone = [&] {
    const Outcome state = run_command({"cat", "/proc/" + child + "/stat"});
    return state.status != 0 || state.out.find(") Z") != std::string::npos;
  };
  for (int i = 0; i < 100 && !is_gone(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_TRUE(is_gone());
}

TEST(LineBox, CopiesRunInSeveralThreads) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([] {
      System system(shell(kCounter));
      for (int run = 0; run < 10; ++run) EXPECT_EQ(system.run("ab"), "a1 b2");
    });
  }
}

TEST(LineBox, WithoutAResetItIsStartedOnce) {
  BoxOptions options = shell(kCounter);
  options.no_reset = true;
  System system(options);
  EXPECT_EQ(system.run("ab"), "a1 b2");
  EXPECT_THAT(error_of([&] { system.run("a"); }), HasSubstr("--no-reset"));
}

constexpr const char* kServer = R"py(
import socket, sys
server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
while True:
    with server.accept()[0] as client, client.makefile("rb") as lines:
        for n, line in enumerate(lines):
            if line == b"c\n": break
            client.sendall(b"%d\r\n" % n)
)py";

TEST(LineBox, TalksToAServer) {
  const std::string port = std::to_string(free_port());
  const Process server({{"python3", "-S", "-c", kServer, port}}, {});
  System system({.tcp = "127.0.0.1:" + port, .reply_seconds = 20});
  EXPECT_EQ(system.run("abca"), "0 1 CLOSED CLOSED");
  EXPECT_EQ(system.run("bb"), "0 1");
}

TEST(LineBox, SaysWhyAServerCannotBeReached) {
  const std::string address = "127.0.0.1:" + std::to_string(free_port());
  EXPECT_EQ(objection(impatient({.tcp = address}), "a"),
            "cannot connect to " + address + ": Connection refused");
  EXPECT_THAT(objection({.tcp = "localhost"}, "a"), HasSubstr("write HOST:PORT"));
}

TEST(OpenBox, WantsExactlyOneSystem) {
  EXPECT_THAT(objection({}, ""), HasSubstr("name the system"));
  EXPECT_THAT(objection({.command = {"cat"}, .against = "a.dot"}, ""), HasSubstr("name only one system"));
}

}  // namespace
}  // namespace misstep
