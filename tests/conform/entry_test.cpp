// The one entry of `test`, on models as they were read.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/conform/test.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/report/test_report.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

// tests/python holds the module to the same answer.
TEST(Entry, GivesTheCommandsAnswerOnAModelWithGuards) {
  const Model model = read_model("examples/lock/model.dot");
  const std::unique_ptr<Box> box = open_box({.command = {"examples/lock/lock.sh"}}, model.inputs, Budget());
  Json own = Json::parse(test_json(model, test_model(model, *box)));
  Json command = Json::parse(run_misstep({"test", model.file, "--json", "--", "examples/lock/lock.sh"}).out);
  for (const char* const varying : {"replay", "reset_cost"}) {
    own.erase(varying);
    command.erase(varying);
  }
  EXPECT_EQ(own, command);
  EXPECT_EQ(own["verdict"], "fail");
  EXPECT_EQ(own["changes"].size(), 1);
}

TEST(Entry, GivesAFunctionTheInputsOfModules) {
  const Files files;
  files.add("inner.dot", R"(digraph { __start -> a; a -> b [label="dial / tone"]; b [shape=doublecircle] })");
  const Model model = read_model(files.add(
      "top.dot",
      R"(digraph { __start -> idle; call [module="inner.dot"]; idle -> call [label="lift / hum"]; call -> idle [label="drop / click"] })"));
  FunctionBox box(
      model.inputs, [] {}, [](const std::string& input) { return input == "lift" ? "hum" : "click"; });
  EXPECT_THAT(test_text(model, test_model(model, box)), HasSubstr("(the model says: dial / tone)"));
}

constexpr const char* kOrders = R"(digraph { __start -> new
  new -> paid [label="pay / 200 paid"]; new -> gone [label="cancel / 200 gone"]; paid -> sent [label="ship / 200 sent"] })";

TestResult test_orders(
    const std::function<std::string(std::string& state, const std::string& event)>& undrawn) {
  const Model model = parse_model(kOrders, "orders.dot");
  std::string state;
  FunctionBox box(
      model.inputs, [&] { state = "new"; },
      [&](const std::string& event) {
        if (state == "new" && event != "ship") return "200 " + (state = event == "pay" ? "paid" : "gone");
        if (state == "paid" && event == "ship") return "200 " + (state = "sent");
        return undrawn(state, event);
      });
  return test_model(model, box, {.machine = {.undrawn = Undrawn::kRefused}});
}

TEST(Refused, EventsMayGetAnyAnswerThatNoArrowGives) {
  EXPECT_EQ(
      test_orders([](auto& state, auto& event) { return "409 cannot " + event + " when " + state; }).verdict,
      Verdict::kPass);
  const TestResult pays = test_orders([](std::string& state, const std::string& event) {
    return state == "gone" && event == "pay" ? "200 " + (state = "paid") : "409";
  });
  ASSERT_EQ(pays.diagnosis.changes.size(), 1);
  EXPECT_EQ(pays.diagnosis.changes[0].state, "gone");
  EXPECT_EQ(pays.diagnosis.changes[0].to, "paid");
  EXPECT_EQ(test_orders([](auto&, auto&) { return std::string(Box::kCrash); }).verdict, Verdict::kFail);
}

TEST(Refused, AnArrowsWrongAnswerIsShownAsItCame) {
  const Files files;
  const Outcome run = run_misstep({"test", files.add("m.dot", kOrders), "--undrawn", "refused", "--against",
                                   files.add("s.dot", replace_all(kOrders, "200 sent", "202 queued"))});
  EXPECT_THAT(run.out, HasSubstr("ship / 202 queued "));
  EXPECT_THAT(run.out, HasSubstr("should answer 200 sent, but answers 202 queued"));
}

TEST(Refused, AWrongAnswerIsShownAsItCameBeforeTheDiagnosisToo) {
  const Model model = parse_model(kOrders, "orders.dot");
  bool paid = false;
  FunctionBox box(
      model.inputs, [&] { paid = false; },
      [&](const std::string& event) {
        if (event == "pay" && !std::exchange(paid, true)) return "200 paid";
        return paid ? (event == "ship" ? "202 queued" : "409") : event == "cancel" ? "200 gone" : "409";
      });
  std::string early;
  const TestResult result = test_model(model, box,
                                       {.machine = {.undrawn = Undrawn::kRefused},
                                        .on_failure = [&](auto& so_far) { early = failure_text(so_far); }});
  EXPECT_EQ(result.verdict, Verdict::kFail);
  EXPECT_THAT(early, HasSubstr("ship / 202 queued "));
}

TEST(Refused, EveryWrongAnswerIsListedAndWrittenAsItCame) {
  const std::string chart =
      "stateDiagram-v2\n[*] --> new\nnew --> paid: pay / ok\nnew --> gone: cancel / dropped\n"
      "paid --> sent: ship / shipped\npaid --> gone: cancel / refunded\nsent --> done: deliver / thanks\n";
  const std::string one = replace_all(chart, "shipped", "queued");
  for (const std::string& system :
       {one, replace_all(one, "refunded", "repaid"), replace_all(one, "/ ok", "/ fine")}) {
    const Files files;
    const std::string model = files.add("m.mmd", chart);
    const Outcome run = run_misstep(
        {"test", model, "--undrawn", "refused", "--against", files.add("s.mmd", system), "-o", model});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.out, testing::Not(HasSubstr("(refused)")));
    EXPECT_EQ(read_text(model), system);
  }
}

TEST(ChartWithoutOutputs, GetsAdviceWhenTheSystemNamesItsState) {
  const Files files;
  const std::string chart =
      files.add("m.mmd", "stateDiagram-v2\n[*] --> draft\ndraft --> sent: submit\nsent --> [*]\n");
  const Outcome run = run_misstep({"test", chart, "--", "sed", "-u", "s/.*/sent/"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("use --observe states"));
  EXPECT_EQ(run_misstep({"test", chart, "--observe", "states", "--", "sed", "-u", "s/.*/sent/"}).status, 0);
}

TEST(Verdict, ThatWasPrintedEarlyIsTakenBackIfTheSystemContradictsItself) {
  const Model model = parse_model(R"(digraph { __start -> s; s -> s [label="a / x"] })", "m.dot");
  Word shown;
  FunctionBox box(model.inputs, [] {}, [&](const std::string&) { return shown.empty() ? "y" : "x"; });
  const TestResult result =
      test_model(model, box, {.on_failure = [&](auto& so_far) { shown = so_far.failure->inputs; }});
  EXPECT_THAT(text_after_failure(model, result, shown, ""),
              testing::ContainsRegex("FAIL is taken back.*\nINCONCLUSIVE"));
}

TEST(Cause, AssumesNothingOfUndrawnEventsInAChartThatDrawsAll) {
  const std::string chart =
      "stateDiagram-v2\n[*] --> shut\nshut --> open: badge / green\nshut --> shut: push / stuck\n"
      "open --> shut: push / turn\nopen --> open: badge / again\n";
  const Files files;
  const Outcome run = run_misstep({"test", files.add("m.mmd", chart), "--against",
                                   files.add("s.mmd", replace_all(chart, "turn", "jam"))});
  EXPECT_THAT(run.out, HasSubstr("complete for up to 3 states.\nAGAIN"));
}

TEST(Verdict, IsPrintedOnAPipeBeforeTheDiagnosisEnds) {
  const Files files;
  // The suite of the changed model would take years.
  const Outcome run = run_command(
      {"bash", "-c",
       R"(coproc "$0" test examples/vending/model.dot --method hsi --extra-states 40 --diagnose 500 --reset R -- "$0" serve "$1" --reset R
          read -r line <&"${COPROC[0]}"; kill "$COPROC_PID"; echo "$line")",
       misstep_program(),
       files.add("s.dot", replace_all(read_text("examples/vending/model.dot"), "tea", "soup"))});
  EXPECT_THAT(run.out, HasSubstr("FAIL"));
}

}  // namespace
}  // namespace misstep
