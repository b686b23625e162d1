#include <fmt/core.h>
#include <gmock/gmock.h>

#include "logs/cases_of.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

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

TEST(JsonLog, MayBeAListOrIndented) {
  for (const char* const text :
       {R"([{"event":"a}"},{"event":"b"}])", "[\n {\"event\": \"a}\"},\n {\n  \"event\": \"b\"\n }\n]\n",
        "{\n\"event\": \"a}\"}\n{\"event\":\n\"b\"}"}) {
    EXPECT_EQ(cases_of("a.json", text), ": a} b") << text;
  }
  EXPECT_EQ(cases_of("a.json", "[\n{\"event\":\"a\"},\n"),
            "a.json:1: this list is never closed; is the file cut off?");
  EXPECT_EQ(cases_of("a.json", "[\n{\"event\":"),
            "a.json:2: this object is never closed; is the file cut off?");
}

TEST(JsonLog, TellsTheStepsOfRecordedRuns) {
  const Files files;
  const std::string path =
      files.add("a.jsonl", "{\"inputs\":[\"c\"]}\n{\"inputs\":[\"a/b\"],\"outputs\":[\"x\"]}\n");
  const Log log = read_log({&path, 1}, {.runs = Match::kBoth, .outputs_optional = true});
  EXPECT_EQ(log.names.all(), (std::vector<std::string>{"c", "a/b/x"}));
  EXPECT_EQ(log.steps.at(0).input, "");
  EXPECT_EQ(log.steps.at(1).input, "a/b");
}

constexpr std::string_view kSpans = R"({"resourceSpans":[{
"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"shop"}}]},
"scopeSpans":[{"scope":{},"spans":[
{"traceId":"t1","name":"ship","startTimeUnixNano":"1700000000000000002","status":{"code":2},"attributes":[{"key":"order.id","value":{"intValue":"7"}}]},
{"traceId":"t2","name":"pay","startTimeUnixNano":1700000000000000003,"attributes":[{"key":"order.id","value":{"intValue":7}}]},
{"traceId":"t1","name":"pay","startTimeUnixNano":"1700000000000000001"}]}]}]})";

TEST(TelemetryLog, MakesACaseOfEachTraceInTheOrderOfTheStarts) {
  const std::string one_line = replace_all(kSpans, "\n", "") + "\n";
  EXPECT_EQ(cases_of("a.json", kSpans), "t1: pay ship; t2: pay");
  EXPECT_EQ(cases_of("a.jsonl", one_line + one_line), "t1: pay pay ship ship; t2: pay pay");
  EXPECT_EQ(cases_of("a.json", kSpans, {.cases = {"order.id"}, .label = "status.code"}), "7: ship@2 pay");
  EXPECT_EQ(cases_of("a.json", kSpans, {.event = "service.name", .cases = {"none"}}), ": shop shop shop");
  EXPECT_THAT(cases_of("a.json", kSpans, {.cases = {"order"}}),
              HasSubstr("there is no field \"order\"; the fields are traceId, name"));
  const Files files;
  const std::string path = files.add("a.json", kSpans);
  const Log log = read_log({&path, 1}, {});
  EXPECT_EQ((Word{log.lines[0], log.lines[1], log.lines[2]}), (Word{6, 4, 5}));
}

TEST(TelemetryLog, TakesLogRecordsAndTheConsoleExportersSpans) {
  EXPECT_EQ(cases_of("a.json", R"({"resourceLogs":[{"scopeLogs":[{"logRecords":[
{"traceId":"t","timeUnixNano":"0","observedTimeUnixNano":"3","body":{"stringValue":"c"}},
{"traceId":"t","timeUnixNano":"2","eventName":"b","body":{"stringValue":"text"}},
{"traceId":"t","timeUnixNano":"1","attributes":[{"key":"event.name","value":{"stringValue":"a"}}]}]}]}]})"),
            "t: a b c");
  const auto span = [](const char* name, int second) {
    return fmt::format(R"({{
  "name": "{}", "context": {{"trace_id": "0x1", "span_id": "0x2"}},
  "start_time": "2024-03-04T09:00:0{}.000000Z", "attributes": {{"order.id": 7}}
}}
)",
                       name, second);
  };
  EXPECT_EQ(cases_of("a.json", span("child", 2) + span("parent", 1)), "0x1: parent child");
  EXPECT_EQ(cases_of("a.json", span("a", 1), {.cases = {"order.id"}}), "7: a");
}

}  // namespace
}  // namespace misstep
