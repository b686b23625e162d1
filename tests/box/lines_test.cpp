#include <gmock/gmock.h>

#include <thread>

#include "box/rig.hpp"
#include "misstep/base/process.hpp"
#include "misstep/box/link/transports.hpp"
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

TEST(Lines, ResetsByRestartOrByWord) {
  for (const BoxOptions& options : {shell(kCounter), with_reset(shell(kCounter))}) {
    Rig system(options);
    EXPECT_EQ(system.run("abc"), "a1 b2 c3");
    EXPECT_EQ(system.run("ca"), "c1 a2");
  }
}

TEST(Lines, DropsColoursAndWhiteSpace) {
  EXPECT_EQ(Rig(shell(R"(while read x; do printf ' \033[1;32m%s\033[0m \r\n' $x; done)")).run("ab"), "a b");
}

TEST(Lines, SpellsOutBytesThatAreNotUtf8) {
  EXPECT_EQ(Rig(shell(R"(read x; printf 'ferm\351\n'; read x; printf 'ferm\303\251\n')")).run("aa"),
            "ferm\\xe9 fermé");
}

TEST(Lines, HearsProgramsThatDoNotFlush) {
  EXPECT_EQ(Rig(python("for x in sys.stdin: print(x.strip().upper())")).run("ab"), "A B");
  EXPECT_EQ(Rig({.command = {"sed", "s/a/x/"}}).run("ab"), "x b");
}

/// A program that answers c with the kind of its output, and any other input x by running `reply`.
BoxOptions telling_where(const std::string& reply) {
  return impatient(
      with_reset(python("for x in map(str.strip, sys.stdin):\n"
                        "  if x == 'c': print('terminal' if os.isatty(1) else 'pipe', flush=True)\n"
                        "  else: " +
                        reply)));
}

/// Gives up after far more inputs than a move takes on a busy machine.
bool moves_to_pipe(Rig& system) {
  for (int runs = 0; runs < 200; ++runs) {
    system.run(std::string(500, 'a'));
    if (system.run("c") == "pipe") return true;
  }
  return false;
}

TEST(Lines, MovesToAPipeInALongRunAndBackIfAReplyIsNotFlushed) {
  Rig system(telling_where("print(x, flush=x != 'b')"));
  EXPECT_EQ(system.run("abc"), "a b terminal");
  ASSERT_TRUE(moves_to_pipe(system));
  EXPECT_EQ(system.run("cabc"), "pipe a b terminal");
}

TEST(Lines, KeepsAProgramThatDoesNotFlushOnTheTerminal) {
  Rig system(telling_where("print(x)"));
  for (int runs = 0; runs < 20; ++runs) system.run(std::string(500, 'a'));
  EXPECT_EQ(system.run("abc"), "a b terminal");
}

TEST(Lines, DoesNotHideAReplyThatWasMissingOnAPipe) {
  Rig system(telling_where("(x != 'b' or os.isatty(1)) and print(x, flush=True)"));
  ASSERT_TRUE(moves_to_pipe(system));
  EXPECT_EQ(system.run("ab"), "a SILENCE");
}

TEST(Lines, NamesABufferThatEvenATerminalDoesNotEmpty) {
  const BoxOptions options = impatient(shell("read x && echo $x; sed s/a/x/ | cat"));
  EXPECT_THAT(objection(options, "aa"), HasSubstr("holds its output in a buffer"));
}

TEST(Lines, SilenceIsAnOutputDespiteAFarewell) {
  Rig system(impatient(shell("while read x; do [ $x = b ] || echo $x; done; echo bye")));
  EXPECT_EQ(system.run("abc"), "a SILENCE c");
  EXPECT_THAT(system.diagnostics(), HasSubstr("No reply came within 0.3 s"));
  EXPECT_EQ(system.run("c"), "c");
}

TEST(Lines, ALateReplyIsNoWrongOneAndTheRetrySucceeds) {
  Rig system(impatient(shell("while read x; do [ $x = b ] && sleep 0.5; echo $x; done")));
  EXPECT_THROW(system.run("abc"), LateReply);
  EXPECT_EQ(system.run("abc"), "a b c");
}

TEST(Lines, ALateReplyToAnInputThatIsOftenSilentShowsWhenTheRunSettles) {
  Rig system(impatient(
      shell("while read x; do case $x$l in ba) ;; bc) sleep 0.4; echo b;; *) echo $x;; esac; l=$x; done")));
  EXPECT_EQ(system.run("ab"), "a SILENCE");
  EXPECT_THROW((system.run("cb"), system.box().settle(false)), LateReply);
  EXPECT_EQ(system.run("cb"), "c b");
}

TEST(Lines, ASlowStartIsNotSilence) {
  Rig system(impatient(shell("sleep 0.5; cat")));
  EXPECT_EQ(system.run("a"), "a");
  EXPECT_EQ(Rig(impatient(shell("read x; sleep 0.5; echo $x"))).run("a"), "a");
}

TEST(Lines, ACrashAndAnExitAreOutputs) {
  const char* const script =
      "while read x; do case $x in b) echo oops >&2; kill -9 $$;; c) exit;; esac; echo $x; done";
  for (const BoxOptions& options : {shell(script), with_reset(shell(script))}) {
    Rig system(options);
    EXPECT_EQ(system.run("aba"), "a CRASH CRASH");
    EXPECT_EQ(system.diagnostics(),
              "The program ended with signal SIGKILL.\nIts standard error ended with:\n  oops");
    EXPECT_EQ(system.run("aca"), "a CLOSED CLOSED");
    EXPECT_EQ(system.run("b"), "CRASH");
  }
}

TEST(Lines, SaysWhyAProgramDoesNotStart) {
  EXPECT_THAT(objection({.command = {"no-such-program"}}, "a"),
              HasSubstr("cannot start \"no-such-program\""));
  EXPECT_EQ(objection(shell("echo no config >&2; exit 4"), "a"),
            "the program ended with exit status 4 before it read any input\n"
            "Its standard error ended with:\n  no config");
  BoxOptions deaf = shell("sleep 60");
  deaf.start_seconds = 0.1;
  EXPECT_THAT(objection(deaf, "a"), HasSubstr("read no input within 0.1 s"));
}

TEST(ProgramLink, WhatIsSentAfterItHasEndedIsUnread) {
  const auto link = adapter::open_program({.words = {"true"}}, {}, {}, Budget());
  adapter::Inbox inbox;
  ASSERT_EQ(receive(*link, inbox, now() + 20, Budget()), adapter::Link::Got::kEnd);
  link->send({"a\n"});
  EXPECT_EQ(link->unread(), 2U);
}

TEST(Lines, AnInputLargerThanAPipeGetsThrough) {
  const std::string large(300'000, 'x');
  EXPECT_EQ(Rig({.command = {"cat"}}, {Rig::letters(large)}).run("a"), large);
}

TEST(Lines, RefusesLinesThatWouldShiftTheReplies) {
  for (const char* script :
       {"echo hello; cat", "echo hello; sleep 0.3; cat", "while read x; do echo $x; echo; done",
        "while read x; do echo $x; [ $x = b ] && sleep 0.05 && echo more; done"}) {
    SCOPED_TRACE(script);
    EXPECT_THAT(objection(shell(script), "abc"), HasSubstr("more than one line for each input"));
    EXPECT_THAT(objection(with_reset(shell(script)), "abc"), HasSubstr("more than one line for each input"));
  }
}

TEST(Lines, SkipsADeclaredBanner) {
  BoxOptions options = shell("echo hello; echo there; cat");
  options.banner_lines = 2;
  EXPECT_EQ(Rig(options).run("ab"), "a b");
}

TEST(Lines, RefusesHalfALineAndAnEndlessOne) {
  EXPECT_THAT(objection(impatient(shell("read x; echo; read x; printf ok; read x")), "aa"),
              HasSubstr("no line break"));
  EXPECT_THAT(objection(shell("read x; cat /dev/zero"), "a"), HasSubstr("longer than 1,048,576 bytes"));
}

TEST(Lines, AFloodOnStandardErrorDoesNotBlock) {
  EXPECT_EQ(Rig(shell("while read x; do head -c 300000 /dev/zero >&2; echo $x; done")).run("ab"), "a b");
}

TEST(Lines, HonoursTheBudget) {
  EXPECT_EQ(error_of([] { Rig(shell("read x; sleep 60"), Budget(0.1)).run("a"); }),
            "the time limit was reached");
}

TEST(Lines, KillsGrandchildren) {
  const std::string child = Rig(shell("read x; sleep 60 & echo $!; wait")).run("a");
  const auto is_gone = [&] {
    const Outcome state = run_command({"cat", "/proc/" + child + "/stat"});
    return state.status != 0 || state.out.find(") Z") != std::string::npos;
  };
  for (int i = 0; i < 100 && !is_gone(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_TRUE(is_gone());
}

TEST(Lines, CopiesRunInSeveralThreads) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([] {
      Rig system(shell(kCounter));
      for (int run = 0; run < 10; ++run) EXPECT_EQ(system.run("ab"), "a1 b2");
    });
  }
}

TEST(Lines, WithoutAResetItIsStartedOnce) {
  BoxOptions options = shell(kCounter);
  options.no_reset = true;
  Rig system(options);
  EXPECT_EQ(system.run("ab"), "a1 b2");
  EXPECT_THAT(error_of([&] { system.run("a"); }), HasSubstr("`no_reset`"));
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

TEST(Lines, TalksToAServer) {
  const std::string port = std::to_string(free_port());
  const Process server({{"python3", "-S", "-c", kServer, port}}, {});
  Rig system({.tcp = "127.0.0.1:" + port, .reply_seconds = 20});
  EXPECT_EQ(system.run("abca"), "0 1 CLOSED CLOSED");
  EXPECT_EQ(system.run("bb"), "0 1");
}

TEST(Lines, SaysWhyAServerCannotBeReached) {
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
