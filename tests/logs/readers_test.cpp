#include <fmt/core.h>
#include <gmock/gmock.h>

#include "logs/cases_of.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/log/csv_rows.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

TEST(PlainEvents, TakeLabelsQuotesAndAnyWhiteSpace) {
  EXPECT_EQ(cases_of("a.txt", "\xef\xbb\xbfopen@A1\r\n\t\"Send Fine\"@A2  close"),
            ": open@A1 Send Fine@A2 close");
  EXPECT_EQ(cases_of("a.seq", "a b\n\nc\n"), "1: a b; 3: c");
  EXPECT_EQ(cases_of("a.txt", " \n"), "a.txt:1: the log holds no events");
  EXPECT_EQ(cases_of("a.txt", "a\n\"b c\n"), "a.txt:2: expected a name in double quotes, found \"\"b c\"");
  EXPECT_THAT(cases_of("a.txt", "a\u00a0b"), HasSubstr("holds a no-break space"));
  EXPECT_EQ(cases_of("a.txt", "\"a\u00a0b\""), ": a\u00a0b");
  EXPECT_THAT(cases_of("a.txt", std::string(200'000, 'x')), HasSubstr("over the limit"));
}

TEST(PlainEvents, KeepNamesOfAnyLengthApartAcrossTheBlocksOfALongFile) {
  std::string text;
  for (std::size_t at = 0; at < 60'000; ++at)
    text += " " + std::string(at % 23, 'e') + std::to_string(at % 101);
  EXPECT_EQ(cases_of("a.txt", text), ":" + text);
}

TEST(EventLines, GiveBackLinesThatRiseSlowlyOrJump) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    EventLines lines;
    Word expected;
    for (Id line = 1; expected.size() < 500;
         line = random.chance(0.002) ? random.below(9999) : line + random.below(7)) {
      lines.push_back(line);
      expected.push_back(line);
    }
    for (std::size_t at = 0; at < expected.size(); ++at)
      ASSERT_EQ(lines[at], expected[at]) << "seed " << seed;
  }
}

TEST(CsvLog, IsTheSameHoweverItWasSaved) {
  for (const char* const text : {
           "case,event\nNA,open\nb,read\nNA,close\n",
           "Action,Report\ncase,event\nNA,open\nb,read\nNA,close\n",
           "case,event\rNA,open\rb,read\rNA,close\r",
           "Case ID;Activity\r\nNA;open\r\nb;read\r\n;\r\nNA;close",
           "\uFEFFExport of March\n\ncase\tevent\tnote\nNA\topen\nb\tread\tx\textra\nNA\tclose\t\n",
           "event,note,case\n\"open\",\"two\nlines, \"\"quoted\"\"\",NA\n read ,,b\nclose,,NA\n",
       }) {
    EXPECT_EQ(cases_of("a.csv", text), "NA: open close; b: read") << text;
  }
}

TEST(CsvLog, TakesColumnsByNumberAndKeysOfSeveral) {
  EXPECT_EQ(cases_of("a.csv", "open,1,3\nopen,2,3\nclose,1,3\n", {.event = "1", .cases = {"2", "3"}}),
            "1,3: open close; 2,3: open");
}

TEST(CsvLog, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(cases_of("a.csv", "who,what\n1,a\n", {.event = "verb"}),
            "a.csv:1: there is no column \"verb\"; the columns are who, what");
  EXPECT_EQ(cases_of("a.csv", "case,event\n"), "a.csv:1: the log holds no events");
  EXPECT_EQ(cases_of("a.csv", "case,event\n1,a\n2\n"), "a.csv:3: this row has no event in column 2");
  EXPECT_THAT(cases_of("a.csv", "case,event\n1,a\n2,\"b\n"),
              HasSubstr("a.csv:3: a quote in this row is never closed"));
  EXPECT_THAT(cases_of("a.csv", "event,timestamp\na,soon\n"),
              HasSubstr("a.csv:2: cannot read the time \"soon\""));
}

TEST(CsvLog, LetsNoStrayQuoteSwallowRows) {
  for (const char* const last : {"\"fine\"", "6\"", "none"}) {
    const std::string text = fmt::format("case,event,note\n1,a,\"5 inch\n1,b,x\n1,c,{}\n", last);
    EXPECT_THAT(cases_of("a.csv", text), HasSubstr("a.csv:2: a quote in this row is still open in line 3"));
    EXPECT_EQ(cases_of("a.csv", text, {.quotes = false}), "1: a b c");
  }
  EXPECT_EQ(cases_of("a.csv", "note,case,event\n\"two\nlines\",1,a\n"), "1: a");
  EXPECT_EQ(cases_of("a.csv", "case,event,note\n1,a,\"x\n1,b,y\"\n", {.quotes = true}), "1: a");
  EXPECT_EQ(
      cases_of("a.csv", "case,event,note\n1,a,\"Hello,\nthanks, bye, Bo\"\n1,b,5\" inch\n1,c,\"5\" inch\n"),
      "1: a b c");
  EXPECT_THAT(cases_of("a.csv", "case,note,event,more\n1,\"5 inch,a,\"x\"\n"),
              HasSubstr("a.csv:2: a quote in this row is closed in the middle"));
}

TEST(CsvRows, GiveBackWhateverCellsWereWritten) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    std::vector<std::string> cells{"k"};
    std::string text = "k";
    while (!random.chance(0.2)) {
      std::string cell;
      while (!random.chance(0.25)) cell += "a,\"\n "[random.below(5)];
      const bool quoted = cell.find_first_of(",\"\n") != std::string::npos || random.chance(0.3);
      text += quoted ? ",\"" + replace_all(cell, "\"", "\"\"") + "\"" : "," + cell;
      cells.emplace_back(trim(cell));
    }
    CsvRows rows(',');
    const std::vector<std::string_view> lines = split(text, '\n');
    for (std::size_t at = 0; at < lines.size(); ++at)
      ASSERT_EQ(rows.feed(lines[at], at), at + 1 == lines.size()) << text;
    EXPECT_EQ(rows.cells(), cells) << text;
  }
}

TEST(CsvLog, IsTheSameOnOneThreadAndOnTwo) {
  Random random(1);
  std::string text = "case,event,time,label\n";
  for (int row = 0; row < 30'000; ++row)
    text += fmt::format("{}é{},€{},{},L{}\n", std::string(60, 'k'), random.below(500), random.below(9),
                        random.below(999), row % 7);
  const std::string cases = cases_of("a.csv", text, {.two_threads = false});
  EXPECT_EQ(std::ranges::count(cases, '@'), 30'000);
  EXPECT_TRUE(cases_of("a.csv", text) == cases);
  EXPECT_THAT(cases_of("a.csv", text + "k,a,soon\n" + text + "k,\n", {.times = {"time"}}),
              HasSubstr("a.csv:30002: cannot read the time"));
}

TEST(TextLog, InLatin1NeedsItsEncodingNamed) {
  EXPECT_THAT(cases_of("a.csv", "case,event\n1,caf\xe9\n"), HasSubstr("a.csv:2: this line is not UTF-8"));
  EXPECT_EQ(cases_of("a.csv", "case,event\n1,caf\xe9\n", {.encoding = "latin1"}), "1: café");
}

TEST(PatternLog, SkipsOtherLinesButNotAll) {
  const LogOptions options{.pattern = R"(\[(?<case>\d+)\] (?P<event>\w+)(?: at (?P<label>\S+))?)"};
  EXPECT_EQ(cases_of("a.log", "x [1] open at a.c:3\nnoise\n[2] read\n[1] close\n", options),
            "1: open@a.c:3 close; 2: read");
  EXPECT_EQ(cases_of("a.log", "noise\nmore\n", options),
            "a.log:1: the pattern matches no line of the 2 here");
  EXPECT_THAT(cases_of("a.log", "a\n", {.pattern = "(a)"}), HasSubstr("no group for the event"));
}

constexpr std::string_view kXes =
    "<?xml version='1.0' encoding='ISO-8859-1'?>\n<log xmlns='http://www.xes-standard.org/'>"
    "<global scope='event'><string key='concept:name' value='__INVALID__'/></global>"
    "<trace><string key='concept:name' value='NA'/>"
    "<event><string key='concept:name' value='caf\xe9'/><string key='lifecycle:transition' "
    "value='start'/></event>"
    "<event><list key='more'><string key='concept:name' value='inner'/></list><string key='concept:name' "
    "value='a&amp;b'/>"
    "<string key='lifecycle:transition' value='COMPLETE'/></event></trace><trace/></log>";

TEST(XesLog, HonoursItsEncodingAndPicksALifecycle) {
  EXPECT_EQ(cases_of("a.xes", kXes), "NA: café a&b; 2:");
  EXPECT_EQ(cases_of("a.xes", "\n\n" + std::string(kXes), {.lifecycle = "complete"}), "NA: a&b; 2:");
  EXPECT_THAT(cases_of("a.xes", kXes, {.lifecycle = "abort"}), EndsWith("there are start, complete"));
}

TEST(XesLog, RefusesACutFileAndEntities) {
  EXPECT_THAT(cases_of("a.xes", kXes.substr(0, 300)), EndsWith("is it cut off?"));
  EXPECT_THAT(cases_of("a.xes", "<!DOCTYPE log [<!ENTITY e 'text'>]><log/>"),
              HasSubstr("declares an entity"));
}

}  // namespace
}  // namespace misstep
