#include <gmock/gmock.h>

#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/log/log_file.hpp"
#include "misstep/formats/pnml.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

/// "CASE: event event@label; CASE: …", or the error without its folder.
std::string cases_of(const std::string& name, std::string_view text, const LogOptions& options = {}) {
  const Files files;
  const std::string path = files.add(name, text);
  std::vector<std::string> cases;
  const std::string error = error_of([&] {
    const Log log = read_log({&path, 1}, options);
    for (const Log::Case& of : log.cases) {
      cases.push_back(of.name + ":");
      for (Id at = of.first; at < of.first + of.size; ++at) {
        cases.back() += " " + log.names[log.events[at]];
        if (!log.event_labels.empty() && log.event_labels[at] != kNone)
          cases.back() += "@" + log.labels[log.event_labels[at]];
      }
    }
  });
  return error.empty() ? join(cases, "; ") : replace_all(error, files.path(""), "");
}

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

TEST(CsvLog, SortsEachCaseStablyByTime) {
  const char* const text =
      "case,event,timestamp\n1,c,2024-01-01T12:00:00Z\n1,d,2024-01-01 12:00\n1,a,2024-01-01T13:00:00+05:00\n"
      "1,b,1 Jan 2024 9:30 AM\n";
  EXPECT_EQ(cases_of("a.csv", text), "1: a b c d");
  EXPECT_EQ(cases_of("a.csv", text, {.time = "none"}), "1: c d a b");
  EXPECT_EQ(cases_of("a.csv", "event,t\nb,10\na,9.5\n", {.time = "t"}), ": a b");
}

TEST(CsvLog, AsksWhenTheOrderDependsOnHowDatesAreRead) {
  const std::string text = "event,timestamp\na,01/02/2024\nb,02/01/2024\n";
  EXPECT_THAT(cases_of("a.csv", text), EndsWith("give --date-order dmy or mdy"));
  EXPECT_EQ(cases_of("a.csv", text, {.date_order = "dmy"}), ": b a");
  EXPECT_EQ(cases_of("a.csv", text + "c,02/13/2024\n"), ": a b c");
}

TEST(CsvLog, AsksAboutAShortYearInFrontOnlyIfThatIsLikely) {
  const std::string text = "event,timestamp\na,24-03-31\nb,24-04-01\n";
  EXPECT_THAT(cases_of("a.csv", text), EndsWith("give --date-order dmy, mdy or ymd"));
  EXPECT_EQ(cases_of("a.csv", text, {.date_order = "ymd"}), ": a b");
  EXPECT_EQ(cases_of("a.csv", "event,timestamp\nb,01/04/24\na,31/03/24\n"), ": a b");
}

TEST(CsvLog, DoesNotSortTimesThatMayHaveStartedAgain) {
  const auto sorted = [](const std::string& rows) { return cases_of("a.csv", "event,timestamp\n" + rows); };
  EXPECT_THAT(sorted("a,23:59:58\nb,00:00:02\n"), HasSubstr("a.csv:3: the times have no date"));
  EXPECT_THAT(sorted("c,00:00:05\nb,00:00:02\na,23:59:58\n"), HasSubstr("a.csv:4: the times have no date"));
  EXPECT_THAT(sorted("a,Dec 31 09:00\nb,Jan 1 09:00\n"), HasSubstr("a.csv:3: the times have no year"));
  EXPECT_EQ(sorted("a,06:00\nb,22:00\n"), ": a b");
  EXPECT_EQ(sorted("b,10:00\na,09:00\n"), ": a b");
}

TEST(CsvLog, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(cases_of("a.csv", "who,what\n1,a\n", {.event = "verb"}),
            "a.csv:1: there is no column \"verb\"; the columns are who, what");
  EXPECT_EQ(cases_of("a.csv", "case,event\n"), "a.csv:1: the log holds no events");
  EXPECT_EQ(cases_of("a.csv", "case,event\n1,a\n2\n"), "a.csv:3: this row has no event in column 2");
  EXPECT_EQ(cases_of("a.csv", "case,event\n1,a\n2,\"b\n"), "a.csv:3: a quote in this row is never closed");
  EXPECT_THAT(cases_of("a.csv", "event,timestamp\na,soon\n"),
              HasSubstr("a.csv:2: cannot read the time \"soon\""));
}

TEST(TextLog, InLatin1NeedsItsEncodingNamed) {
  EXPECT_THAT(cases_of("a.csv", "case,event\n1,caf\xe9\n"), HasSubstr("a.csv:2: this line is not UTF-8"));
  EXPECT_EQ(cases_of("a.csv", "case,event\n1,caf\xe9\n", {.encoding = "latin1"}), "1: café");
}

TEST(JsonLog, TakesNestedFieldsNumbersAndRecordedRuns) {
  const char* const text = R"({"req":{"id":7},"op":"b","timestamp":2}
{"note":"no event"}
{"timestamp":1,"op":"a","req":{"id":7}})";
  EXPECT_EQ(cases_of("a.jsonl", text, {.event = "op", .cases = {"req.id"}}), "7: a b");
  EXPECT_THAT(cases_of("a.jsonl", text, {.event = "verb"}),
              EndsWith("the fields are req.id, op, timestamp, note"));
  EXPECT_THAT(cases_of("a.jsonl", "{\"event\":\"a\"}\n{oops\n"),
              HasSubstr("a.jsonl:2: expected one JSON object"));
  EXPECT_EQ(cases_of("a.jsonl", R"({"inputs":["coin"],"outputs":["beep"]})", {.runs = Match::kBoth}),
            "1: coin/beep");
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
  EXPECT_EQ(cases_of("a.strace", text),
            "pid 10 fd 3 from line 1 (a): openat close; pid 11 fd 3 from line 3 (a): openat read close; "
            "pid 10 fd 4 from line 5: pipe2; pid 10 fd 5 from line 5: pipe2; pid 10 fd 3 from line 6: dup2");
  EXPECT_EQ(cases_of("a.strace", text, {.cases = {"pid"}}), "10: openat clone pipe2 dup2; 11: read execve");
  EXPECT_EQ(cases_of("a.strace", "hello\n"), "a.strace:1: no line is a system call as strace prints it");
}

TEST(StraceLog, FindsCallsBehindTheProgramsOwnOutput) {
  const char* const text = R"log(working (1 of 2)... openat(AT_FDCWD, "a", O_RDONLY) = 3
doneread(3,  <unfinished ...>
50%<... read resumed>"", 1) = 0
stat("close(3)", {}) = 0
vmsplice(3, [], 1, 0) = 0
99close(3) = 0
)log";
  EXPECT_THAT(cases_of("a.strace", text), EndsWith("fd 3 from line 1 (a): openat read close"));
}

PetriNet net_of(const std::string& more) {
  const Files files;
  return read_pnml(files.add("a.pnml", R"(<pnml><net><page>
<place id="p"><initialMarking><text>2</text></initialMarking></place><place id="q"/>
<transition id="t"><name><text>go on</text></name></transition>
<transition id="u"><name><text>tau</text></name><toolspecific activity="$invisible$"/></transition>
<arc source="p" target="t"><inscription><text>2</text></inscription></arc><arc source="t" target="q"/>
)" + more + "</page></net></pnml>"));
}

TEST(Pnml, ReadsWeightsAndSilenceAndAssumesTheOnlySinkAsFinal) {
  const PetriNet net = net_of("");
  EXPECT_EQ(net.events.all(), std::vector<std::string>{"go on"});
  EXPECT_EQ(net.transitions.at(0).takes.at(0).weight, 2U);
  EXPECT_EQ(net.transitions.at(1).event, kNone);
  EXPECT_EQ(net.finals, (std::vector<PetriNet::Marking>{{0, 1}}));
  EXPECT_THAT(net.notes.at(0), EndsWith("assuming one token in \"q\""));
}

TEST(Pnml, ErrorsNameTheLineAndTheCause) {
  const auto error = [](const char* more) { return error_of([&] { net_of(more); }); };
  EXPECT_THAT(error("<place id='r'/>"),
              HasSubstr("the net has no final marking, and 2 places that no arc leaves"));
  EXPECT_THAT(error("<arc source='p' target='q'/>"),
              EndsWith(":6: the arc from \"p\" to \"q\" does not join a place and a transition"));
  EXPECT_THAT(error("<arc source='q' target='u' type='inhibitor'/>"),
              HasSubstr(":6: an arc of type \"inhibitor\""));
  EXPECT_THAT(error("<place id='r'><capacity><value>1</value></capacity></place>"),
              HasSubstr(":6: a place's capacity"));
}

}  // namespace
}  // namespace misstep
