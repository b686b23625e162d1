#include <fmt/core.h>
#include <gmock/gmock.h>

#include "logs/cases_of.hpp"
#include "misstep/base/random.hpp"
#include "misstep/formats/log/packed_times.hpp"

namespace misstep {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(Times, SortsEachCaseStablyByTime) {
  const char* const text =
      "case,event,timestamp\n1,c,2024-01-01T12:00:00Z\n1,d,2024-01-01 12:00\n1,a,2024-01-01T13:00:00+05:00\n"
      "1,b,1 Jan 2024 9:30 AM\n";
  EXPECT_EQ(cases_of("a.csv", text), "1: a b c d");
  EXPECT_EQ(cases_of("a.csv", text, {.times = {"none"}}), "1: c d a b");
  EXPECT_EQ(cases_of("a.csv", "event,t\nb,10\na,9.5\n", {.times = {"t"}}), ": a b");
}

TEST(Times, AsksWhenTheOrderDependsOnHowDatesAreRead) {
  const std::string text = "event,timestamp\na,01/02/2024\nb,02/01/2024\n";
  EXPECT_THAT(cases_of("a.csv", text), EndsWith("give `date_order dmy` or mdy"));
  EXPECT_EQ(cases_of("a.csv", text, {.date_order = "dmy"}), ": b a");
  EXPECT_EQ(cases_of("a.csv", text + "c,02/13/2024\n"), ": a b c");
}

TEST(Times, AsksAboutAShortYearInFrontOnlyIfThatIsLikely) {
  const std::string text = "event,timestamp\na,24-03-31\nb,24-04-01\n";
  EXPECT_THAT(cases_of("a.csv", text), EndsWith("give `date_order dmy`, mdy or ymd"));
  EXPECT_EQ(cases_of("a.csv", text, {.date_order = "ymd"}), ": a b");
  EXPECT_EQ(cases_of("a.csv", "event,timestamp\nb,01/04/24\na,31/03/24\n"), ": a b");
}

TEST(Times, DoesNotSortTimesThatMayHaveStartedAgain) {
  const auto sorted = [](const std::string& rows) { return cases_of("a.csv", "event,timestamp\n" + rows); };
  EXPECT_THAT(sorted("a,23:59:58\nb,00:00:02\n"), HasSubstr("a.csv:3: the times have no date"));
  EXPECT_THAT(sorted("c,00:00:05\nb,00:00:02\na,23:59:58\n"), HasSubstr("a.csv:4: the times have no date"));
  EXPECT_THAT(sorted("a,Dec 31 09:00\nb,Jan 1 09:00\n"), HasSubstr("a.csv:3: the times have no year"));
  EXPECT_EQ(sorted("a,06:00\nb,22:00\n"), ": a b");
  EXPECT_EQ(sorted("b,10:00\na,09:00\n"), ": a b");
}

/// Two rows of one case: first `b`, then `a`.
std::string order_under(const std::string& header, const std::string& of_b, const std::string& of_a,
                        const LogOptions& options = {}) {
  return cases_of("a.csv", fmt::format("case;event;{}\n1;b;{}\n1;a;{}\n", header, of_b, of_a), options);
}

TEST(Times, AreFoundUnderTheNamesThatExportsGiveThem) {
  for (const char* const name :
       {"time", "start_time", "createdAt", "@timestamp", "ts", "Zeitpunkt", "asctime", "Order Date"})
    EXPECT_EQ(order_under(name, "2024-03-05 09:00", "2024-03-04 09:00"), "1: a b") << name;
  EXPECT_EQ(order_under("time", "10", "9.5"), "1: a b");
  EXPECT_EQ(order_under("request_time", "1709542801000", "1709542800000"), "1: a b");
  EXPECT_EQ(cases_of("a.jsonl", R"({"event":"b","time":"2024-03-05T09:00:00Z"}
{"event":"a","time":"2024-03-04T09:00:00Z"})"),
            ": a b");
}

TEST(Times, AreNotTakenFromDurationsOrDeadlines) {
  EXPECT_EQ(order_under("response_time", "0.9", "0.2"), "1: b a");
  EXPECT_EQ(order_under("candidate", "1709542801", "1709542800"), "1: b a");
  EXPECT_EQ(order_under("timestamp;shift", "2024-03-05 00:00;08:00", "2024-03-04 09:00;08:00"), "1: a b");
  EXPECT_EQ(order_under("duration", "00:05:00", "00:01:00"), "1: b a");
  EXPECT_EQ(order_under("due_date", "2024-03-05", "2024-03-04"), "1: b a");
  EXPECT_EQ(order_under("time;due_date", "2;2024-03-04", "1;2024-03-05"), "1: a b");
}

TEST(Times, ThatMayBeSomethingElseAreAskedAboutOnlyIfTheyMatter) {
  EXPECT_EQ(order_under("quando", "2024-03-04", "2024-03-05"), "1: b a");
  EXPECT_THAT(order_under("quando", "2024-03-05", "2024-03-04"),
              HasSubstr("a.csv:3: case \"1\" is out of order by \"quando\""));
  EXPECT_THAT(order_under("time_ms", "90", "20"), HasSubstr("out of order by \"time_ms\""));
  EXPECT_THAT(order_under("Date", "5. März 2024", "4. März 2024"),
              HasSubstr("a.csv:2: cannot read the time"));
}

TEST(Times, ComeFromADateAndATimeOfDay) {
  EXPECT_EQ(order_under("Date;Time", "25.10.2026;08:01", "24.10.2026;22:17"), "1: a b");
  EXPECT_EQ(order_under("Time;Date", "08:01;2026-10-25", "22:17;2026-10-24"), "1: a b");
  EXPECT_EQ(order_under("Date;Timestamp", "2026-10-25 00:00:00;8:01 PM", "2026-10-25 00:00:00;9:00 AM"),
            "1: a b");
  EXPECT_EQ(order_under("Date;Start;End", "2026-10-25;08:00;09:00", "2026-10-24;10:00;11:00"), "1: a b");
  EXPECT_EQ(order_under("x;y", "20261025;080100", "20261024;221700", {.times = {"x", "y"}}), "1: a b");
  EXPECT_EQ(order_under("x;y", "08:01;2026-10-25", "22:17;2026-10-24", {.times = {"x,y"}}), "1: a b");
}

TEST(Times, ThatDisagreeAreAskedAbout) {
  const std::string header = "start_time;end_time";
  EXPECT_EQ(order_under(header, "3;4", "1;2"), "1: a b");
  EXPECT_EQ(order_under(header, "3;", "1;2"), "1: a b");
  EXPECT_EQ(order_under(header, "1;4", "1;2"), "1: a b");
  EXPECT_THAT(order_under(header, "2;3", "1;4"),
              HasSubstr(R"("start_time" and "end_time" put case "1" in different orders)"));
  EXPECT_EQ(order_under(header, "2;3", "1;4", {.times = {"end_time"}}), "1: b a");
  EXPECT_EQ(cases_of("a.csv", "event,time\na,1\nb,\nc,3\n"), ": a b c");
  EXPECT_THAT(cases_of("a.csv", "event,time\na,3\nb,\nc,1\n"),
              HasSubstr("a.csv:3: case \"\" is out of order by \"time\", which is missing here"));
}

TEST(Times, KnowZonesByName) {
  const auto seconds = [](const char* text) {
    return TimeReader("").read(text).value_or(Timestamp{}).seconds;
  };
  const std::int64_t noon = seconds("2024-07-01T12:00:00Z");
  for (const char* const text :
       {"2024-07-01 14:00:00 CEST", "2024-07-01 13:00:00 CET", "Mon Jul  1 08:00:00 EDT 2024",
        "7/1/2024 5:00\u202fAM PDT", "2024-07-01 21:00 JST", "2024-07-01 13:00 BST", "2024-07-01 22:00 AEST",
        "2024-07-01 14:00:00 Europe/Berlin", "2024-07-01T14:00+02:00[Europe/Paris]",
        "2024-07-01 14:00:00 +0200 CEST",
        "Mon Jul 01 2024 14:00:00 GMT+0200 (Central European Summer Time)"}) {
    EXPECT_EQ(TimeReader("mdy").read(text).value_or(Timestamp{}).seconds, noon) << text;
  }
  EXPECT_EQ(seconds("2024-01-01 07:00 America/New_York"), seconds("2024-01-01 12:00"));
  EXPECT_FALSE(TimeReader("").read("2024-07-01 14:00 XYZT"));
  EXPECT_FALSE(TimeReader("").read("2024-07-01 14:00 Europe/Atlantis"));
}

TEST(Times, WithinOneHourAreThoseReadAfresh) {
  Random random(1);
  TimeReader reader("mdy");
  for (int round = 0; round < 3000; ++round) {
    const std::string text = fmt::format("3/{}/2024 {}:{:02}:{:02}{} {}", 4 + random.below(2),
                                         11 + random.below(2), random.below(60), random.below(60),
                                         random.chance(0.5) ? ".25" : "", random.chance(0.8) ? "AM" : "PM");
    EXPECT_EQ(reader.read(text).value_or(Timestamp{}).key(kMonthFirst),
              TimeReader("mdy").read(text).value_or(Timestamp{1}).key(kMonthFirst))
        << text;
  }
}

TEST(PackedTimes, GiveBackWhatWasPutIn) {
  Random random(1);
  PackedTimes packed;
  std::vector<Timestamp> times{{INT64_MIN}, {INT64_MAX / 2}};
  while (times.size() < 1000) {
    const auto small = [&] {
      return random.chance(0.5) ? 0 : static_cast<std::int32_t>(random.below(600)) - 300;
    };
    times.push_back({times.back().seconds + small(),
                     static_cast<std::int32_t>(random.below(2) * random.below(1'000'000'000)), small(),
                     small()});
  }
  for (const Timestamp& time : times) packed.push_back(time);
  const auto keys = [](const Timestamp& time) {
    return std::array{time.key(kDayFirst), time.key(kMonthFirst), time.key(kYearFirst)};
  };
  EXPECT_TRUE(std::ranges::equal(packed.unpacked(), times, {}, keys, keys));
}

TEST(Times, SortACaseWhoseRowsLieBetweenThoseOfAnother) {
  EXPECT_EQ(cases_of("a.csv", "case,event,time\n1,b,5\n2,c,1\n1,a,2\n"), "1: a b; 2: c");
}

TEST(Times, ReadTheQuickWayAreThoseReadTheSlowWay) {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string text =
        fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{}", 1900 + random.below(300), random.below(14),
                    random.below(33), random.below(26), random.below(61), random.below(62),
                    random.chance(0.5) ? fmt::format(".{}", random.below(99'999)) : "",
                    random.chance(0.5) ? fmt::format("-{:02}:30", random.below(12)) : "Z");
    const auto quick = TimeReader("").read(text);
    const auto slow = TimeReader("").read("[" + text + "]");
    ASSERT_EQ(quick.has_value(), slow.has_value()) << text;
    EXPECT_EQ(quick.value_or(Timestamp{}).key(kDayFirst), slow.value_or(Timestamp{}).key(kDayFirst)) << text;
  }
}

}  // namespace
}  // namespace misstep
