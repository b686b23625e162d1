#include "misstep/reduce/interest/behaviour.hpp"

#include <gtest/gtest.h>

#include <csignal>

namespace misstep {
namespace {

Behaviour answered(const std::string& out, int status = 0) {
  return behaviour_of({Exit{.status = status}, out, ""});
}
Behaviour aborted(const std::string& err) { return behaviour_of({Exit{.signal = SIGABRT}, "", err}); }

TEST(Behaviour, ReadsTheAnswerInEverySpelling) {
  for (const char* const yes : {"s TRUE\n", "SAT\r\n", "c 3 errors\ns SATISFIABLE\nv 1 0\n",
                                "s cnf 1 20 30\n", "sat\n", "-- specification AG a  is true\n"}) {
    EXPECT_EQ(answered(yes).answer(), true) << yes;
  }
  for (const char* const no : {"s FALSE\n", "UNSAT\n", "s UNSATISFIABLE\n", "s cnf 0 2 2\n",
                               "-- specification a  is true\n-- invariant b  is false\n"}) {
    EXPECT_EQ(answered(no).answer(), false) << no;
  }
  EXPECT_EQ(answered("", 20).answer(), false);
  EXPECT_EQ(answered("c SAT solver\ns UNKNOWN\n").answer(), std::nullopt);
}

TEST(Behaviour, IgnoresWhatChangesWithTheFile) {
  EXPECT_EQ(answered("s cnf 1 20 30\n", 10), answered("s cnf 1 0 0\n", 10));
  EXPECT_EQ(answered("-- specification AG a  is false\n"), answered("-- specification b  is false\n"));
  EXPECT_EQ(aborted("pass 1\nbad literal -17 at line 40\n"), aborted("bad literal 2 at line 3\n"));
  EXPECT_EQ(behaviour_of({Exit{.signal = SIGSEGV}, "", "parsing\n"}),
            behaviour_of({Exit{.signal = SIGSEGV}, "", "solving\n"}));
}

TEST(Behaviour, TellsOneAbortFromAnother) {
  const Behaviour assertion = aborted("log\nqbf: qbf.c:12: solve: Assertion `level > 0' failed.\n");
  EXPECT_EQ(assertion.text(), "signal SIGABRT and \"qbf: qbf.c:12: solve: Assertion `level > 0' failed\"");
  EXPECT_NE(assertion, aborted("qbf: qbf.c:90: solve: Assertion `level > 0' failed.\n"));
  EXPECT_NE(assertion, aborted("[QBF] parse: malformed preamble!\n"));
  EXPECT_NE(aborted("terminate called\n  what():  no clause\n"),
            aborted("terminate called\n  what():  no block\n"));
  EXPECT_NE(answered("f.cnf:3: parse error: clause missing\n"), answered("nothing to do\n"));
}

TEST(Behaviour, KnowsASanitizerReportByItsTopFrame) {
  const auto report = [](const std::string& address, const std::string& frame) {
    return behaviour_of({Exit{.status = 1}, "",
                         "==" + address + "==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x" +
                             address + "\n    #0 0x7f" + address +
                             " in __interceptor_memcpy ../src/libsanitizer/common.inc:827\n" + "    #1 0x55" +
                             address + " in " + frame + "\n    #2 0x55" + address +
                             " in main s.c:" + address + "\n"});
  };
  EXPECT_EQ(report("11", "learn s.c:40").fault, "AddressSanitizer: heap-buffer-overflow in learn s.c:40");
  EXPECT_EQ(report("11", "learn s.c:40"), report("22", "learn s.c:40"));
  EXPECT_NE(report("11", "learn s.c:40"), report("11", "parse s.c:7"));
}

}  // namespace
}  // namespace misstep
