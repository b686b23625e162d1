// The program as a whole, on the real systems of examples/, and on children that try to outlive it.

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "misstep/base/input_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

/// Tests the system of `adapter` against `model`, in which `right` has become `wrong`.
Outcome test_miswritten(const std::string& model, const std::string& adapter, std::string_view right,
                        std::string_view wrong) {
  const Files files;
  const std::string copy =
      files.add(std::filesystem::path(model).filename(), replace_all(read_text(model), right, wrong));
  return run_misstep({"test", copy, "--adapter", adapter, "--json", "--extra-states", "0", "--reply-timeout",
                      "30", "--diagnose", "400"});
}

void expect_cause(const Outcome& run, const std::string& change) {
  EXPECT_EQ(run.status, 1) << run.err;
  EXPECT_EQ(run.field("/optimal"), "true");
  EXPECT_EQ(run.field("/changes/0/state") + run.field("/changes/0/input") + run.field("/changes/0/to"),
            change);
  EXPECT_THAT(run.field("/changes/1"), testing::StartsWith("no "));
}

TEST(RealSystems, RedisAndSqlitePassTheirModels) {
  for (const std::string folder : {"examples/redis/", "examples/sqlite/"}) {
    const Outcome run = run_misstep({"test", folder + "transactions.dot", "--adapter",
                                     folder + "adapter.toml", "--json", "--reply-timeout", "30"});
    EXPECT_EQ(run.field("/verdict"), "\"pass\"") << run.out;
  }
}

TEST(RealSystems, RedisNamesTheWrongTransitionOfAModel) {
  expect_cause(test_miswritten("examples/redis/transactions.dot", "examples/redis/adapter.toml",
                               R"(queuing_touched -> idle [label="DISCARD)",
                               R"(queuing_touched -> touched [label="DISCARD)"),
               R"("queuing_touched""DISCARD""idle")");
}

TEST(RealSystems, SqliteNamesTheWrongTransitionOfAModel) {
  expect_cause(test_miswritten("examples/sqlite/transactions.dot", "examples/sqlite/adapter.toml",
                               R"(orphan_was_empty -> orphan_was_empty [label="commit)",
                               R"(orphan_was_empty -> empty [label="commit)"),
               R"("orphan_was_empty""commit""orphan_was_empty")");
}

TEST(RealSystems, AWebServiceNamesTheWrongArrowOfAChart) {
  const std::string chart = "examples/web/order.mmd";
  const std::string adapter = "examples/web/adapter.toml";
  expect_cause(test_miswritten(chart, adapter, "Paid --> Refunded", "Paid --> Cancelled"),
               R"("Paid""cancel""Refunded")");

  // Proof would take inputs that the chart leaves open after the wrong arrow, but the probe leaves one
  // suspect.
  const Outcome open = test_miswritten(chart, adapter, "Shipped --> Shipped", "Shipped --> Refunded");
  EXPECT_EQ(open.field("/optimal"), "false");
  EXPECT_EQ(open.field("/suspects/0/to"), "\"Shipped\"");
  EXPECT_THAT(open.field("/suspects/1"), testing::StartsWith("no "));
}

/// Expects the server of `adapter` to follow `edges` for a client that sends `guess` in place of `login`.
void expect_refusal(const std::string& adapter, std::string_view login, std::string_view guess,
                    const std::string& edges) {
  const Files files;
  const Outcome run =
      run_misstep({"test", files.add("login.dot", "digraph { __start -> a; " + edges + " }"), "--adapter",
                   files.add("stranger.toml", replace_all(read_text(adapter), login, guess)), "--cover",
                   "--reply-timeout", "30"});
  EXPECT_EQ(run.status, 0) << adapter << ": " << guess << "\n" << run.out << run.err;
}

TEST(RealSystems, TheExamplesServersLetNobodyElseIn) {
  const std::string refused =
      R"(a -> b [label="USER / 331"]; b -> c [label="PASS / 530"]; c -> d [label="PWD / 530"])";
  expect_refusal("examples/ftp/vsftpd.toml", "PASS ${run_token}", "PASS guest", refused);
  expect_refusal("examples/ftp/vsftpd.toml", "PASS ${run_token}", "PASS", refused);
  expect_refusal("examples/ftp/pyftpdlib.toml", "PASS ${run_token}", "PASS guest", refused);
  expect_refusal("examples/redis/adapter.toml", "AUTH ${run_token}\", expect = '^OK$'", "PING\"",
                 R"(a -> b [label="SET / NOAUTH"])");
}

template <class Condition>
bool comes_true(const Condition& condition) {
  for (int i = 0; i < 3000 && !condition(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return condition();
}

bool has_ended(std::string_view id) {
  const Outcome state = run_command({"cat", "/proc/" + std::string(id) + "/stat"});
  return state.status != 0 || state.out.find(") Z") != std::string::npos;
}

/// Sends `signal` to a test whose system has started `grandchild`, and expects both to end.
void expect_no_survivor(int signal, const std::string& grandchild) {
  const Files files;
  const std::string script =
      "trap '' INT TERM HUP; read x; " + grandchild + " & echo $$ $! >$0.new; mv $0.new $0; wait";
  Process test({{misstep_program(), "test", "examples/vending/model.dot", "--reply-timeout", "100", "--",
                 "sh", "-c", script, files.path("ids")}},
               {});
  ASSERT_TRUE(comes_true([&] { return std::filesystem::exists(files.path("ids")); }));
  test.kill(signal);
  EXPECT_EQ(test.wait(60), signal == SIGKILL ? Exit{.signal = SIGKILL} : Exit{.status = 3});
  for (const std::string ids = read_text(files.path("ids")); const std::string_view id : split_words(ids)) {
    EXPECT_TRUE(comes_true([id] { return has_ended(id); })) << "signal " << signal;
  }
}

TEST(RealSystems, NoChildOrGrandchildOutlivesTheRun) {
  expect_no_survivor(SIGINT, "setsid sleep 100");
  expect_no_survivor(SIGTERM, "sleep 100");
  expect_no_survivor(SIGKILL, "sleep 100");
}

}  // namespace
}  // namespace misstep
