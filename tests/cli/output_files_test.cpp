// That no command loses a user's file, or leaves an old answer for a new one.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "misstep/base/input_file.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;
using testing::Not;

class OutputFiles : public testing::Test {
 protected:
  OutputFiles() { files_.add("m.dot", R"(digraph { __start -> s; s -> s [label="flip / ok"] })"); }

  /// In the folder of the files, with the program as $0.
  Outcome shell(const std::string& script) {
    return run_command({"sh", "-c", "cd \"$1\" || exit\n" + script, misstep_program(), files_.path("")});
  }
  std::string text(const std::string& name) { return read_text(files_.path(name)); }

  Files files_;
};

TEST_F(OutputFiles, AnOpenLogIsAddedTo) {
  for (const std::string redirected :
       {"/dev/stdout >>log", "/dev/fd/3 3>>log", "/dev/stderr 2>>log", "log >>log"}) {
    shell("echo before >log; \"$0\" suite m.dot -o " + redirected + "; echo after >>log");
    EXPECT_THAT(text("log"), testing::MatchesRegex("before\n.*flip.*after\n")) << redirected;
  }
}

TEST_F(OutputFiles, AReadOnlyFileIsRefused) {
  const Outcome run = shell("echo mine >out; chmod 444 out; \"$0\" suite m.dot -o out");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("read-only"));
  EXPECT_EQ(text("out"), "mine\n");
}

TEST_F(OutputFiles, AFileKeepsItsModeOwnerAndLinks) {
  const std::string path = files_.add("out", "old");
  const uid_t owner = geteuid() == 0 ? 4321 : geteuid();
  ASSERT_EQ(chown(path.c_str(), owner, -1), 0);
  shell("chmod 640 out; \"$0\" suite m.dot -o out");
  struct stat after{};
  stat(path.c_str(), &after);
  EXPECT_EQ(after.st_uid, owner);
  EXPECT_EQ(after.st_mode & 0777, 0640);

  shell("echo old >a; ln a b; ln -s target link; \"$0\" suite m.dot -o a; \"$0\" suite m.dot -o link");
  EXPECT_THAT(text("b"), HasSubstr("flip"));
  EXPECT_THAT(text("target"), HasSubstr("flip"));
}

TEST_F(OutputFiles, AProgramThatThePathFindsIsNotReplaced) {
  const std::string program = "#!/bin/sh\nexec sed -u s/.*/no/\n";
  files_.add("lamp", program);
  for (const std::string command :
       {"test ../m.dot -o ../lamp -- lamp", "test ../m.dot -o ../lamp -- timeout 9 lamp",
        "reduce ../m.dot -o ../lamp -- lamp {}"}) {
    EXPECT_THAT(shell("mkdir -p sub; cd sub; PATH=$1:$PATH \"$0\" " + command).err,
                HasSubstr("would overwrite"));
    EXPECT_EQ(text("lamp"), program);
  }
}

TEST_F(OutputFiles, NoRunLeavesAnEarlierPass) {
  for (const std::string wrong : {"missing.dot --against m.dot", "m.dot --against m.dot --no-such-option",
                                  "m.dot -- ./no-such-program", "m.dot -- sh -c 'kill -9 $PPID'"}) {
    SCOPED_TRACE(wrong);
    EXPECT_EQ(shell("\"$0\" test --junit j.xml --report=r.html m.dot --against m.dot").status, 0);
    EXPECT_THAT(text("j.xml"), Not(HasSubstr("<error")));
    shell("\"$0\" test --junit j.xml --report=r.html " + wrong);
    EXPECT_THAT(text("j.xml"), HasSubstr("<error"));
    EXPECT_THAT(text("r.html"), Not(HasSubstr("PASS")));
  }
}

TEST_F(OutputFiles, TwoSignalsAtOnceStillLeaveTheAnswerSoFar) {
  files_.add("box.sh", "#!/bin/sh\nwhile read -r _; do kill $PPID; sleep 0.01; kill $PPID; sleep 60; done\n");
  const Outcome run = shell("\"$0\" test m.dot --junit j.xml -- ./box.sh");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(text("j.xml"), HasSubstr("interrupted"));
}

}  // namespace
}  // namespace misstep
