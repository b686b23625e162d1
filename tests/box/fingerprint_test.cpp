#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "box/rig.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/box/network.hpp"

namespace misstep {
namespace {

class Build : public testing::Test {
 protected:
  static std::string of(const BoxOptions& options) { return System(options).fingerprint(Budget()); }

  /// Expects the fingerprint to stay while nothing changes, and to change with `file`.
  void expect_to_follow(const std::vector<std::string>& command, const std::string& file) {
    SCOPED_TRACE(join(command, " "));
    const std::string before = of({.command = command});
    EXPECT_EQ(of({.command = command}), before);
    files_.add(file, read_bytes(files_.path(file)) + "\n");
    EXPECT_NE(of({.command = command}), before);
  }

  void SetUp() override { setenv("PATH", (files_.path("") + ":" + path_).c_str(), 1); }
  void TearDown() override { setenv("PATH", path_.c_str(), 1); }

  Files files_;
  std::string path_ = std::getenv("PATH");
};

TEST_F(Build, IsKnownBehindWrappersAndScriptsThatExec) {
  files_.add("lamp", "#!/bin/sh\nexec engine\n");
  files_.add("engine", "#!/bin/sh\nwhile read x; do handler; done\n");
  files_.add("handler", "#!/bin/sh\necho ok\n");
  expect_to_follow({"timeout", "60", "lamp"}, "lamp");
  expect_to_follow({"env", "A=1", "lamp"}, "engine");
  expect_to_follow({"sh", "-c", "cd /; lamp|cat"}, "handler");
  EXPECT_THAT(System({.command = {"timeout", "60", "lamp"}}).files(),
              testing::Contains(std::filesystem::canonical(files_.path("engine")).string()));
}

TEST_F(Build, IsKnownByAProgramWhoseNameIsComputed) {
  files_.add("v2", "#!/bin/sh\nwhile read x; do echo $x; done\n");
  expect_to_follow({"sh", "-c", "exec v$((1 + 1))"}, "v2");
}

TEST_F(Build, IsKnownByItsModulesAndSharedLibraries) {
  std::filesystem::create_directory(files_.path("shop"));
  files_.add("shop/rules.py", "");
  files_.add("logic.py", "from shop import rules");
  expect_to_follow({"python3", "-S", files_.add("main.py", "import logic\ninput()")}, "shop/rules.py");

  const Outcome library = run_command({"sh", "-c", "ldd /bin/cat | grep -o '/[^ ]*/libc\\.so[^ ]*'"});
  files_.add("libc.so.6", read_bytes(std::string(trim(library.out))));
  expect_to_follow({"env", "LD_LIBRARY_PATH=" + files_.path(""), "cat"}, "libc.so.6");
}

TEST_F(Build, OfAServerThatRunsAlreadyIsKnownByItsScript) {
  const std::string port = std::to_string(free_port());
  const std::string script =
      "import socket, time\nheld = socket.create_server(('127.0.0.1', " + port + "))\ntime.sleep(60)";
  const Process server({{"python3", "-S", files_.add("server.py", script)}}, {});
  const BoxOptions options{.tcp = "127.0.0.1:" + port, .reply_seconds = 30};
  Rig(options).run("");
  const std::string before = of(options);
  files_.add("server.py", script + "\n");
  EXPECT_NE(of(options), before);
}

TEST_F(Build, FollowsTheAdapterButNotLogsTokensOrScratchFiles) {
  const auto with = [&](const std::string& keys) {
    return of({.adapter = files_.add("a.toml",
                                     "command = ['sh', '${scratch}/s.sh', 'a.log']\n"
                                     "files.'s.sh' = 'echo ${run_token} ${port} >>a.log; cat'\n" +
                                         keys)});
  };
  const std::string before = with("");
  EXPECT_EQ(with(""), before);
  EXPECT_NE(with("reconnect = true"), before);
}

TEST_F(Build, OfASystemWithoutAResetIsTakenWithoutStartingIt) {
  of({.command = {"sh", "-c", "touch $0; cat", files_.path("started")}, .no_reset = true});
  EXPECT_FALSE(std::filesystem::exists(files_.path("started")));
}

}  // namespace
}  // namespace misstep
