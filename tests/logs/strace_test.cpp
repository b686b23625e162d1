#include <fmt/core.h>
#include <gmock/gmock.h>

#include "logs/cases_of.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(StraceLog, ThreadsShareDescriptorsAndHalvesAreJoined) {
  const char* const text = R"log(10 openat(AT_FDCWD, "a) = 9", O_RDONLY) = 3
10 clone3({flags=CLONE_VM|CLONE_FILES|CLONE_THREAD}, 88 <unfinished ...>
11 read(3,  <unfinished ...>
10 <... clone3 resumed>) = 11
10 openat(AT_FDCWD, "missing", O_RDONLY) = -1 ENOENT (No such file or directory)
11 <... read resumed>"close(3) = 0", 64) = 12
11 close(3 <unfinished ...>
10 openat(AT_FDCWD, "b", O_RDONLY) = 3
11 <... close resumed>) = 0
10 write(1, "x", 1) = 1
10 close(3) = 0
10 close(3) = -1 EBADF (Bad file descriptor)
10 +++ exited with 0 +++
)log";
  EXPECT_EQ(
      cases_of("a.strace", text),
      "pid 10 fd 3 from line 1 (a) = 9): openat read close; pid 10 fd 3 from line 8 (b): openat close close");
}

TEST(StraceLog, AForkedChildHasItsOwnDescriptors) {
  const char* const text = R"(10 12:00:00.1 openat(AT_FDCWD, "a", O_RDONLY|O_CLOEXEC) = 3</a>
10 12:00:00.2 clone(child_stack=NULL, flags=SIGCHLD) = 11
11 12:00:00.3 read(3</a>, "", 1) = 0 <0.000010>
11 12:00:00.4 execve("/bin/true", ["true"], 0x7f /* 0 vars */) = 0
10 12:00:00.5 pipe2([4, 5], 0) = 0
10 12:00:00.6 dup2(4, 3) = 3
)";
  EXPECT_EQ(
      cases_of("a.strace", text),
      "pid 10 fd 3 from line 1 (a): openat close; pid 11 fd 3 from line 3 (a): openat read close; "
      "pid 10 fd 4 from line 5: pipe2 dup2; pid 10 fd 5 from line 5: pipe2; pid 10 fd 3 from line 6: dup2");
  EXPECT_EQ(cases_of("a.strace", text, {.cases = {"pid"}}), "10: openat clone pipe2 dup2; 11: read execve");
  EXPECT_EQ(cases_of("a.strace", "hello\n"), "a.strace:1: no line is a system call as strace prints it");
}

TEST(StraceLog, FindsCallsBehindTheProgramsOwnOutput) {
  const char* const text = R"log(working (1 of 2)... openat(AT_FDCWD, "a", O_RDONLY) = 3
doneread(3,  <unfinished ...>
50%<... read resumed>"", 1) = 0
stat("close(3)", {}) = 0
process_vm_readv(3, [], 1, 0) = 0
99close(3) = 0
)log";
  EXPECT_THAT(cases_of("a.strace", text), EndsWith("fd 3 from line 1 (a): openat read close"));
}

TEST(StraceLog, CountsEveryCallThatTakesADescriptor) {
  const char* const text = R"(openat(AT_FDCWD, ".", O_RDONLY) = 3
mkdirat(3, "3, 4", 0700) = 0
renameat(AT_FDCWD, "a, b", 3, "c") = 0
mmap(NULL, 10, PROT_READ, MAP_PRIVATE, 3, 0) = 0x7f00
poll([{fd=9, events=POLLIN}, {fd=3, events=POLLIN}], 2, 0) = 0 (Timeout)
select(4, NULL, [2 3], NULL, NULL) = 1 (out [3])
openat(3, "x", O_RDONLY) = 4
close(3) = 0
dup(3) = -1 EBADF (Bad file descriptor)
recvmsg(0, {msg_control=[{cmsg_type=SCM_RIGHTS, cmsg_data=[5]}]}, 0) = 1
)";
  EXPECT_EQ(cases_of("a.strace", text),
            "fd 3 from line 1 (.): openat mkdirat renameat mmap poll select openat close dup; fd 4 from line "
            "7 (x): openat; "
            "fd 5 from line 10: recvmsg");
}

TEST(StraceLog, IsNotMisledByWhatFollowsADescriptor) {
  const char* const text =
      R"log(openat(AT_FDCWD</my dir>, "a", O_RDONLY) = 3</my dir/a EBADF, [7] CLOEXEC) = 9>
socketpair(AF_UNIX, SOCK_STREAM, 0, [4<UNIX-STREAM:[10->11,"/a>b"]>, 5<UNIX-STREAM:[11->10]>]) = 0
sendfile(4<TCP:[1.2.3.4:5->6.7.8.9:1]>, 3</dev/null<char 1:3>>(deleted), NULL, 1<<3) = 0 <0.01>
)log";
  EXPECT_EQ(cases_of("a.strace", text),
            "fd 3 from line 1 (a): openat sendfile; fd 4 from line 2: socketpair sendfile; fd 5 from line 2: "
            "socketpair");
}

TEST(StraceLog, JoinsTheFilesOfEachThread) {
  const std::string parent =
      "openat(AT_FDCWD, \"a\", O_RDONLY) = 3\nclone3({flags=CLONE_FILES}, 88) = 8\n"
      "openat(AT_FDCWD, \"b\", O_RDONLY) = 3\nwrite(3, \"\", 0) = 0\n";
  EXPECT_EQ(cases_of({{"t.strace.8", "read(3, \"\", 1) = 0\nclose(3) = 0\n"},
                      {"t.strace.9", parent},
                      {"t.strace.10", ""}}),
            "t.strace.9:pid 9 fd 3 from line 1 (a): openat read close; t.strace.9:pid 9 fd 3 from line 3 "
            "(b): openat write");
}

TEST(StraceLog, ClosesAtAnExitOnlyWhatAProcessNeedNot) {
  const char* const text = R"(1 openat(AT_FDCWD, "a", O_RDONLY) = 3
1 fork() = 2
2 dup2(3, 0) = 0
2 openat(AT_FDCWD, "b", O_RDONLY) = 4
2 +++ exited with 0 +++
)";
  EXPECT_EQ(cases_of("a.strace", text),
            "pid 1 fd 3 from line 1 (a): openat; pid 2 fd 3 from line 3 (a): openat dup2 close; pid 2 fd 0 "
            "from line 3: dup2 "
            "close; pid 2 fd 4 from line 4 (b): openat");
}

TEST(StraceLog, OfARealInterpreterShowsALeakOnlyIfThereIsOne) {
  const auto run = [](const std::string& mode, const std::string& last) {
    const Files files;
    const std::string script = files.add("a b.py", R"(import os, shutil, subprocess, threading
folder = __file__ + ".d"
os.makedirs(folder + "/x")
shutil.rmtree(folder)
subprocess.run("cat < /dev/null | cat", shell=True, capture_output=True)
threads = [threading.Thread(target=lambda: open(__file__).close()) for _ in range(3)]
for thread in threads: thread.start()
for thread in threads: thread.join()
)" + last);
    const std::string trace = files.path("t.strace");
    EXPECT_EQ(run_command({"strace", mode, "-yy", "-o", trace, "python3", script}).status, 0);
    return run_command({"sh", "-c", R"("$0" explain examples/leak/descriptor.re "$1"* --ignore-unknown)",
                        misstep_program(), trace});
  };
  for (const char* const mode : {"-f", "-ff"}) {
    const Outcome clean = run(mode, "");
    EXPECT_EQ(clean.status, 0) << clean.out << clean.err;
    EXPECT_THAT(run(mode, "os.open(__file__, os.O_RDONLY)").out, HasSubstr("/a b.py): 1 event, distance 1"));
  }
}

}  // namespace
}  // namespace misstep
