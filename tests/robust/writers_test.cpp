// Every command that writes, on a full disk, into a closed pipe, and under Ctrl-C and SIGKILL.

#include <gmock/gmock.h>
#include <poll.h>

#include <csignal>
#include <filesystem>
#include <set>

#include "misstep/base/input_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using ::testing::AnyOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr std::string_view kOld = "what was there before\n";

/// Runs shell commands in a scratch folder that is their TMPDIR too. $E is examples/, and $M a model.
class Sandbox {
 public:
  Sandbox() { std::filesystem::create_directory(files_.path("work")); }

  [[nodiscard]] std::string path(const std::string& name) const { return files_.path("work/" + name); }
  [[nodiscard]] std::string errors() const { return read_bytes(files_.path("errors")); }
  [[nodiscard]] std::set<std::string> listing() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path("")))
      names.insert(entry.path().filename());
    return names;
  }

  /// The exit status, as a shell gives it, of `wrapper misstep arguments`. Fails the test unless every
  /// descendant ends too. Each inherits descriptor 9, the end of a pipe, so that we see when the last has.
  int run(const std::string& wrapper, const std::string& arguments, int out = -1) const {
    const std::string examples = std::filesystem::absolute("examples");
    const Program program{
        {"sh", "-c", "exec 9>&0 </dev/null 2>../errors; exec " + wrapper + " \"$0\" " + arguments,
         std::filesystem::absolute(misstep_program())},
        path(""),
        // LeakSanitizer does not work under strace.
        {"TMPDIR=" + path(""), "E=" + examples, "M=" + examples + "/vending/model.dot",
         "ASAN_OPTIONS=detect_leaks=0"}};
    Pipe alive;
    Process process(program, {.in = alive.write.get(), .out = out});
    alive.write.close();
    const Exit exit = process.wait(60).value_or(Exit{.status = -1});
    pollfd last{alive.read.get(), POLLIN};
    EXPECT_EQ(poll(&last, 1, 20'000), 1) << "a process outlived misstep " << arguments;
    return exit.signal != 0 ? 128 + exit.signal : exit.status;
  }

 private:
  Files files_;
};

/// Has `fault` strike when a file has been written and is about to get its name.
std::string at_commit(const std::string& fault) {
  return "strace -o /dev/null -e trace=fsync -e inject=fsync:when=1:" + fault;
}

struct Writer {
  std::string name;
  std::string file;
  std::string arguments;  ///< $OUT is `file`
};

void PrintTo(const Writer& writer, std::ostream* out) { *out << writer.name; }

std::vector<Writer> writers() {
  const std::string game = "game $E/handshake/model.dot $E/handshake/suspect.dot -o $OUT";
  const std::string test = "test $M --diagnose 0 --against $M ";
  const std::string explain = "explain $E/orders/process.pnml $E/orders/orders.csv --case order ";
  const std::string repair = "repair $M $E/vending/runs.jsonl ";
  const std::string learn = "learn --against $M --effort 0.1 ";
  const std::string check = "check --ltl 'G (coin | push | refund)' --against $M --effort 0.1 ";
  const std::string merge = "merge ../shard.json ";
  return {{"convert", "a.dot", "convert $M -o $OUT"},
          {"draw", "a.svg", "draw $M -o $OUT"},
          {"diff", "a.txt", "diff $M $M -o $OUT"},
          {"identify", "a.txt", "identify $M -o $OUT"},
          {"identify_drawing", "a.dot", "identify $E/dimmer/model.dot -o $OUT"},
          {"suite", "a.jsonl", "suite $M --method w -o $OUT"},
          {"suite_impostor", "a.dot", "suite $M --verify ../test.jsonl -o $OUT"},
          {"cover", "a.jsonl", "cover $M -o $OUT"},
          {"cover_charts", "test-1.msc", "cover $E/cover/call/call.dot --charts ."},
          {"game", "a.txt", game},
          {"game_drawing", "a.dot", game},
          {"test", "a.dot", test + "-o $OUT"},
          {"test_page", "a.html", test + "--report $OUT"},
          {"test_junit", "a.xml", test + "--junit $OUT"},
          {"explain", "a.txt", explain + "-o $OUT"},
          {"explain_page", "a.html", explain + "--report $OUT"},
          {"repair", "a.dot", repair + "-o $OUT"},
          {"repair_page", "a.html", repair + "--report $OUT"},
          {"learn", "a.dot", learn + "-o $OUT"},
          {"learn_page", "a.html", learn + "--report $OUT"},
          {"check", "a.dot", check + "-o $OUT"},
          {"check_junit", "a.xml", check + "--junit $OUT"},
          {"merge_junit", "a.xml", merge + "--junit $OUT"},
          {"reduce", "a.txt", "reduce ../test.jsonl -o $OUT --grep inputs -- cat {}"}};
}

class EachWriter : public ::testing::TestWithParam<Writer> {
 protected:
  void SetUp() override {
    write_file(box_.path("../test.jsonl"), "{\"inputs\": [\"coin\"]}\n");
    if (GetParam().arguments.starts_with("merge")) {
      ASSERT_EQ(box_.run("", "test $M --against $M --shard 1/1 --json >../shard.json"), 0);
    }
    write_file(box_.path(GetParam().file), kOld);
  }
  [[nodiscard]] int run(const std::string& wrapper) const {
    return box_.run(wrapper, replace_all(GetParam().arguments, "$OUT", GetParam().file));
  }
  [[nodiscard]] std::string written() const { return read_bytes(box_.path(GetParam().file)); }
  void expect_untouched() const {
    EXPECT_EQ(written(), kOld);
    EXPECT_THAT(box_.listing(), ElementsAre(GetParam().file));
  }

  Sandbox box_;
};

TEST_P(EachWriter, LeavesTheOldFileIfTheDiskFills) {
  EXPECT_THAT(run("prlimit --fsize=8"), AnyOf(2, 3));
  expect_untouched();
  EXPECT_EQ(run(at_commit("error=ENOSPC")), 2);
  EXPECT_THAT(box_.errors(), HasSubstr(GetParam().file + ": No space left on device"));
  expect_untouched();
}

TEST_P(EachWriter, LeavesTheOldFileIfKilled) {
  EXPECT_EQ(run(at_commit("signal=KILL")), 128 + SIGKILL);
  expect_untouched();
}

TEST_P(EachWriter, FinishesTheFileThatCtrlCFindsItWriting) {
  EXPECT_THAT(run(at_commit("signal=INT")), AnyOf(0, 1, 3));
  EXPECT_NE(written(), kOld);
  EXPECT_TRUE(written().ends_with('\n'));
  EXPECT_THAT(box_.listing(), ElementsAre(GetParam().file));
}

INSTANTIATE_TEST_SUITE_P(Files, EachWriter, ::testing::ValuesIn(writers()),
                         ::testing::PrintToStringParamName());

TEST(StandardOutput, NoCommandReportsSuccessIfItsAnswerIsLost) {
  const Sandbox box;
  ASSERT_EQ(box.run("", "test $M --against $M --shard 1/1 --json >../shard.json"), 0);
  write_file(box.path("../inputs"), "coin\n");
  for (const std::string arguments : {"--help",
                                      "manual",
                                      "completion bash",
                                      "info $M",
                                      "convert $M",
                                      "draw $M",
                                      "serve $M <../inputs",
                                      "diff $M $M",
                                      "separate $M",
                                      "identify $M",
                                      "suite $M",
                                      "cover $M",
                                      "merge ../shard.json",
                                      "test $M --diagnose 0 -- $E/vending/vending.sh",
                                      "repair $M $E/vending/runs.jsonl",
                                      "explain $M ../inputs",
                                      "learn --against $M --effort 0.1",
                                      "check --ltl 'G (coin -> F tea)' --against $M",
                                      "game $E/handshake/model.dot $E/handshake/suspect.dot",
                                      "reduce ../inputs -o - --grep c -- cat {}"}) {
    SCOPED_TRACE(arguments);
    EXPECT_EQ(box.run("", arguments + " >/dev/full"), 2);
    EXPECT_THAT(box.errors(), HasSubstr("cannot write standard output: No space left on device"));
    Pipe closed;
    closed.read.close();
    EXPECT_THAT(box.run("", arguments, closed.write.get()), AnyOf(2, 128 + SIGPIPE));
    EXPECT_THAT(box.listing(), IsEmpty());
  }
}

// Each program starts a child of its own, sends the signal to misstep, and hangs.
TEST(Signals, LeaveNothingBehindWhileAProgramRuns) {
  for (const std::string arguments :
       {"test $M -o a.dot --report a.html -- ../hang", "test $M -j 2 --junit a.xml -- ../hang",
        "learn --inputs a -o a.dot -- ../hang", "check --ltl 'G a' --inputs a -o a.dot -- ../hang",
        "game $E/link/model.dot $E/link/duplicating.dot -o a.txt -- ../hang",
        "explain --regex 'a b' ../trace -o a.txt --legal 'exec ../hang'",
        "reduce ../trace -o a.txt --test ../hang", "draw $M -o a.svg"}) {
    for (const int signal : {SIGINT, SIGKILL}) {
      SCOPED_TRACE(arguments + ", signal " + std::to_string(signal));
      const Sandbox box;
      write_file(box.path("../trace"), "a\n");
      for (const char* const name : {"../hang", "../dot"}) {
        write_file(box.path(name), "#!/bin/sh\nsleep 30 &\nmkdir \"$ONCE\" && kill -" +
                                       std::to_string(signal) + " $PPID\nwait\n");
        std::filesystem::permissions(box.path(name), std::filesystem::perms::owner_all);
      }
      const int status = box.run("env PATH=\"$PWD/..:$PATH\" ONCE=\"$PWD/../once\"", arguments);
      if (signal == SIGKILL) {
        EXPECT_EQ(status, 128 + SIGKILL);
        EXPECT_THAT(box.listing(), IsEmpty());
      } else {
        EXPECT_THAT(status, AnyOf(1, 3)) << box.errors();
        for (const std::string& name : box.listing()) EXPECT_TRUE(name.starts_with("a.")) << name;
      }
    }
  }
}

TEST(Signals, ASuiteThatIsCutShortIsNotWritten) {
  for (const std::string signal : {"INT", "KILL"}) {
    const Sandbox box;
    const int status = box.run("strace -o /dev/null -e trace=write -e inject=write:when=3:signal=" + signal,
                               "suite $M --method w --extra-states 12 -o a.jsonl");
    EXPECT_EQ(status, signal == "INT" ? 3 : 128 + SIGKILL);
    EXPECT_THAT(box.listing(), IsEmpty());
  }
}

TEST(Resuming, ACacheOutlivesAFullDisk) {
  const Sandbox box;
  const std::string learn = "learn --against $M --effort 0.1 --cache cache.jsonl";
  EXPECT_EQ(box.run("prlimit --fsize=700", learn), 3);
  EXPECT_THAT(read_bytes(box.path("cache.jsonl")), ::testing::EndsWith("}\n"));
  EXPECT_EQ(box.run("", learn), 0) << box.errors();
}

TEST(Resuming, ACheckpointIsWholeOrAbsent) {
  const Sandbox box;
  const std::string test = "test $M --against $M --checkpoint progress.json";
  EXPECT_EQ(box.run("prlimit --fsize=8", test), 2);
  EXPECT_EQ(box.run(at_commit("signal=KILL"), test), 128 + SIGKILL);
  EXPECT_THAT(box.listing(), IsEmpty());
  EXPECT_EQ(box.run(at_commit("signal=INT"), test), 3);
  EXPECT_THAT(box.listing(), Not(IsEmpty()));
  EXPECT_EQ(box.run("", test), 0) << box.errors();
  EXPECT_THAT(box.listing(), IsEmpty());
}

}  // namespace
}  // namespace misstep
