#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/report/code/source_text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

/// Names that would end a string or a comment, or be taken for a trigraph, a format or each other.
const std::vector<std::string>& awkward_inputs() {
  static const std::vector<std::string> kInputs{"open \"x\"); */ #error \\", "sh?\?/ut {0} %s\t1",
                                                "é\u202e日本", "é日本"};
  return kInputs;
}

std::string hex_of(std::string_view text) {
  std::string hex;
  for (const char c : text) hex += fmt::format("{:02x}", static_cast<unsigned char>(c));
  return hex;
}

/// A lock that opens on inputs 0 and 1 in turn, and refuses the rest. The implementations below get the names
/// in hexadecimal, so they share no escaping with the code under test. BUG=1 goes to a wrong state, and BUG=2
/// accepts what it must refuse.
std::string lock_model() {
  Model model;
  for (const std::string& input : awkward_inputs()) model.inputs.add(input);
  for (const char* const state : {"a", "b", "c"}) model.add_state(state);
  const Output yes = model.outputs.add(awkward_inputs()[0]);
  const Output done = model.outputs.add(awkward_inputs()[2]);
  model.edges = {{0, 1, 0, yes}, {1, 2, 1, yes}, {2, 0, 2, done}, {2, 2, 3, yes}};
  return write_dot(model);
}

constexpr const char* kLockInC = R"(
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int state;
static const char *name(int number) {
  static char texts[4][99];
  const char *hex = getenv(number == 0 ? "N0" : number == 1 ? "N1" : number == 2 ? "N2" : "N3");
  for (size_t at = 0; hex[2 * at]; ++at) sscanf(hex + 2 * at, "%2hhx", (unsigned char *)&texts[number][at]);
  return texts[number];
}
void lock_reset(void) { state = 0; }
const char *lock_step(const char *input) {
  const int bug = atoi(getenv("BUG"));
  if (state == 2 && strcmp(input, name(3)) == 0) {
    state = bug == 1 ? 1 : 2;
    return name(0);
  }
  if (strcmp(input, name(state)) != 0) return bug == 2 && state == 1 ? name(2) : state == 0 ? "no" : "busy";
  state = (state + 1) % 3;
  return name(state == 0 ? 2 : 0);
}
)";

constexpr const char* kLockInPython = R"(
import os, pytest
NAMES = [bytes.fromhex(os.environ[f"N{n}"]).decode() for n in range(4)]
BUG = int(os.environ["BUG"])
class Lock:
    def reset(self):
        self.state = 0
    def step(self, given):
        if self.state == 2 and given == NAMES[3]:
            self.state = 1 if BUG == 1 else 2
            return NAMES[0]
        if given != NAMES[self.state]:
            return NAMES[2] if BUG == 2 and self.state == 1 else f"no in {self.state}"
        self.state = (self.state + 1) % 3
        return NAMES[2 if self.state == 0 else 0]
@pytest.fixture
def system():
    return Lock()
)";

class TestCode : public testing::Test {
 protected:
  Outcome shell(const std::string& line, int bug = 0) {
    std::string names;
    for (std::size_t at = 0; at < awkward_inputs().size(); ++at)
      names += fmt::format(" N{}={}", at, hex_of(awkward_inputs()[at]));
    return run_command({"sh", "-c",
                        fmt::format("cd {}; export BUG={}{}; exec 2>&1; {}", shell_quote(files_.path("")),
                                    bug, names, line)});
  }

  void write_suite(const std::string& name) {
    const std::string model = files_.add("lock *\\\n#error.dot", lock_model());
    const Outcome outcome = run_misstep({"suite", model, "--undrawn", "refused", "-o", files_.path(name)});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  void expect_only_the_right_lock_passes(const std::string& run) {
    const Outcome right = shell(run);
    EXPECT_EQ(right.status, 0) << right.out;
    EXPECT_EQ(shell(run, 1).status, 1);
    const Outcome accepts = shell(run, 2);
    EXPECT_EQ(accepts.status, 1);
    EXPECT_THAT(accepts.out, HasSubstr("no refusal"));
  }

  void build(const std::string& line) {
    const Outcome outcome = shell(line);
    ASSERT_EQ(outcome.status, 0) << outcome.out;
  }

  Files files_;
};

TEST_F(TestCode, InC) {
  write_suite("tests.c");
  files_.add("lock.c", kLockInC);
  build(
      "gcc -c -std=c89 -pedantic -Wall -Wextra -Wconversion -Werror -Dmisstep_reset=lock_reset "
      "-Dmisstep_step=lock_step tests.c && gcc tests.o lock.c -o tests");
  expect_only_the_right_lock_passes("./tests");
}

TEST_F(TestCode, InCNeedsNoLibrary) {
  write_suite("tests.c");
  build("gcc -c -Os -ffreestanding -nostdinc -DMISSTEP_NO_MAIN -DMISSTEP_PRINT=uart_write tests.c");
  EXPECT_THAT(split_words(shell("nm -u -j tests.o").out),
              testing::ElementsAre("misstep_reset", "misstep_step", "uart_write"));
}

TEST_F(TestCode, ForGoogleTest) {
  write_suite("tests.cc");
  files_.add("lock.c", kLockInC);
  files_.add("all.cc", R"(#include "tests.cc"
#include "lock.c"
void misstep_reset() { lock_reset(); }
std::string misstep_step(const std::string& input) { return lock_step(input.c_str()); }
)");
  build("g++ -std=c++14 -Wall -Wextra -Werror all.cc -lgtest -lgtest_main -o tests");
  expect_only_the_right_lock_passes("./tests");
}

TEST_F(TestCode, ForPytest) {
  write_suite("test_lock.py");
  files_.add("conftest.py", kLockInPython);
  expect_only_the_right_lock_passes("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 /usr/bin/python3 -m pytest -qx");
}

TEST_F(TestCode, OfACoverExpectsOutputsOrElseStates) {
  const std::string vending = std::filesystem::absolute("examples/tests-as-code/vending.c");
  ASSERT_EQ(run_misstep({"cover", "examples/vending/model.dot", "-o", files_.path("tests.c")}).status, 0);
  EXPECT_EQ(shell("gcc tests.c " + shell_quote(vending) + " && ./a.out").out, "1 of 1 tests passed\n");
  EXPECT_THAT(shell("gcc -DBUG tests.c " + shell_quote(vending) + " && ./a.out").out,
              HasSubstr("FAIL test 1: "));

  const std::string door =
      files_.add("door.mmd", "stateDiagram-v2\n[*] --> shut\nshut --> ajar: push\najar --> shut: pull\n");
  EXPECT_THAT(run_misstep({"cover", door, "--format", "pytest"}).out,
              HasSubstr(R"([("push", "ajar"), ("pull", "shut")],)"));
  EXPECT_THAT(
      run_misstep({"cover", "examples/vending/model.dot", "--format", "gtest", "--observe", "states"}).out,
      HasSubstr(R"({"coin", "paid_twice"})"));
}

TEST_F(TestCode, IsRefusedWhereARightSystemCouldFailIt) {
  const std::string coin = files_.add(
      "coin.dot",
      "digraph { __start -> a; a -> a [label=\"toss / heads\"]; a -> a [label=\"toss / tails\"] }");
  for (const char* const command : {"cover", "suite"}) {
    const Outcome outcome = run_misstep({command, coin, "-o", files_.path("tests.py")});
    EXPECT_EQ(outcome.status, 2) << command << ": " << outcome.err;
    EXPECT_FALSE(std::filesystem::exists(files_.path("tests.py")));
  }
}

TEST(SourceText, GivesEachNameAnIdentifierOfItsOwn) {
  const std::vector<std::string> names{"a b", "a-b", "a_b_1", "-", "é", "_x_"};
  EXPECT_THAT(test_code::identifiers("IN_", names),
              testing::ElementsAre("IN_a_b", "IN_a_b_1", "IN_a_b_1_2", "IN_3", "IN_4", "IN_x"));
}

}  // namespace
}  // namespace misstep
