#include "misstep/explain/follow.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "explain/edit_oracle.hpp"
#include "misstep/base/text.hpp"
#include "misstep/spec/regex.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

/// Follows `log` through a pipe, against the life of a file unless `options` begin with a specification.
Outcome followed(std::string_view log, std::vector<std::string> options) {
  if (options[0] == "--format") options.insert(options.begin(), {"--regex", "open read* close"});
  options.insert(options.begin(), "explain");
  options.insert(options.end(), {"-", "--follow"});
  return run_misstep(options, log);
}

/// Follows a file, and calls `next` with each violation. It stops when that returns false, or nothing comes.
FollowedCases watch_file(const Specification& specification, const std::string& path,
                         const FollowOptions& options,
                         const std::function<bool(const LiveViolation&)>& next) {
  Supervisor supervisor;
  const auto report = [&](const LiveViolation& violation) {
    if (!next(violation)) supervisor.cancel();
  };
  return follow_cases(specification, path, options, report, Budget(60).under(supervisor));
}

TEST(Follow, ReportsTheFirstViolationAtTheEventThatMakesItCertainAndNoMoreThanTheEdits) {
  int later_ones = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Specification specification{"model", oracle::random_acceptor(2 + random.below(8), random)};
    ModelSpace space(*specification.model(), Match::kInputs);
    std::map<std::string, Word> traces;
    std::map<std::string, std::size_t> certain;
    std::string log = "case,event\n";
    for (std::size_t line = 2; line < 80; ++line) {
      const std::string key = std::to_string(random.below(10));
      traces[key].push_back(random.below(3));
      log += fmt::format("{},{}\n", key, "abc"[traces[key].back()]);
      if (!oracle::accepts(space, traces[key], true)) certain.try_emplace(key, line);
    }
    const Files files;
    std::map<std::string, std::size_t> first;
    std::map<std::string, std::uint64_t> count;
    std::ignore = watch_file(specification, files.add("a.csv", log + "last,z\n"), {},
                             [&](const LiveViolation& violation) {
                               if (violation.of == "last") return false;
                               first.try_emplace(violation.of, violation.line);
                               later_ones += ++count[violation.of] > 1 ? 1 : 0;
                               return true;
                             });
    EXPECT_EQ(first, certain);
    for (const auto& [key, reports] : count)
      EXPECT_LE(reports, oracle::distance(space, traces[key], {.prefix = true}));
  }
  EXPECT_GT(later_ones, 0);
}

TEST(Follow, WaitsForAFileToGrowAndToBeRotated) {
  const Files files;
  const std::string path = files.add("a.csv", "case,event\n1,open\n2,read\n1,clo");
  std::vector<std::string> seen;
  const FollowedCases result = watch_file(
      {"re", parse_regex("open read* close", {"re"})}, path, {}, [&](const LiveViolation& violation) {
        seen.push_back(fmt::format("{}@{}", violation.of, violation.line));
        if (seen.size() == 1) std::ofstream(path, std::ios::app) << "se\n3,open\n4,close\n";
        if (seen.size() == 2)
          std::filesystem::rename(files.add("new", "case,event\n3,close\n1,read\n"), path);
        if (seen.size() == 3) std::ofstream(path) << "3,open\n";
        return seen.size() < 4;
      });
  EXPECT_EQ(join(seen, " "), "2@3 4@6 1@3 3@1");
  EXPECT_EQ(result.cases, 4U);
  EXPECT_FALSE(result.unread);
}

TEST(Follow, JudgesTheEndsWhenThePipeCloses) {
  const char* const log = "case,event\na,open\nb,open\na,close\nb,read\n";
  const Outcome run = followed(log, {"--format", "csv", "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(
      run.out,
      R"({"case":"b","line":5,"violation":"unfinished","event":"read","expected":["read","close"],"could_end":false})"
      "\n");
  EXPECT_EQ(followed(log, {"--format", "csv", "--prefix"}).out, "0 violations in 0 of 2 cases (4 events)\n");
  EXPECT_EQ(followed("", {"--format", "csv"}).status, 2);
  EXPECT_EQ(followed("a b", {"--format", "events", "--ignore-unknown"}).status, 2);
  EXPECT_THAT(followed(log, {"--format", "csv", "--top", "2"}).err, HasSubstr("takes no --top"));
}

TEST(Follow, TakesEveryFormatThatCanGrow) {
  EXPECT_THAT(followed("open close\nopen\nopen close\n", {"--format", "sequences"}).out,
              HasSubstr("-:2: case 2: unfinished after `open`; expected: read, close\n1 violation"));
  EXPECT_THAT(followed("{\"case\":1,\"event\":\"read\"}\n", {"--format", "jsonl"}).out,
              HasSubstr("-:1: case 1: unexpected `read`; expected: open\n"));
  EXPECT_THAT(followed("1 open(\"a\") = 3\n1 +++ exited with 0 +++\n", {"--format", "strace"}).out,
              HasSubstr("(a): unfinished after `open`"));
  EXPECT_THAT(followed("[1] req\n[1] req\n",
                       {"--ltl", "G (req -> X ack)", "--pattern", R"(\[(?P<case>\d)\] (?P<event>\w+))"})
                  .out,
              HasSubstr("-:2: case 1: unexpected `req`; expected: ack\n"));
  EXPECT_EQ(followed("coin coin push", {"examples/vending/model.dot"}).status, 0);
}

TEST(Follow, LetsCasesBeginMidway) {
  const char* const log = "case,event\na,read\nb,close\na,close\n";
  EXPECT_EQ(followed(log, {"--format", "csv"}).status, 1);
  EXPECT_EQ(followed(log, {"--format", "csv", "--midway"}).status, 0);
  EXPECT_EQ(followed("case,event\na,read\na,open\n", {"--format", "csv", "--midway"}).status, 1);
}

TEST(Follow, ExpiresCasesByTheLogsTimesOrByTheClock) {
  const char* const log =
      "case,event,time\na,open,2024-03-04 09:00\nb,open,2024-03-04 09:50\nb,close,2024-03-04 10:01\n"
      "b,open,2024-03-04 12:00\nb,close,2024-03-04 12:01\n";
  EXPECT_EQ(
      followed(log, {"--format", "csv", "--expire", "3600"}).out,
      "-:2: case a: expired after `open`; expected: read, close\n1 violation in 1 of 3 cases (5 events)\n");
  const Files files;
  const FollowedCases idle = watch_file(
      {"re", parse_regex("open close", {"re"})}, files.add("a.txt", "open\n"), {.expire = 0.01},
      [](const LiveViolation& violation) { return violation.kind != LiveViolation::Kind::kExpired; });
  EXPECT_EQ(idle.violations, 1U);
}

TEST(Follow, GivesNoVerdictOnACaseThatComesOutOfOrder) {
  const Outcome run = followed("case,event,time\na,open,5\na,open,3\n", {"--format", "csv"});
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, HasSubstr("-:3: case \"a\" is no longer judged"));
}

}  // namespace
}  // namespace misstep
