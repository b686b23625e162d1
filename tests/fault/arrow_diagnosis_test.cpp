#include "misstep/conform/diagnosis/arrow_diagnosis.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "fault/support.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/report/change_text.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

// Plays `system`, and holds the tester to the words that `model` defines.
class WatchedBox : public Box {
 public:
  WatchedBox(const Machine& model, const Machine& system) : model_(model), system_(system) {}

  void reset() override {
    allowed_ = model_.table().initial();
    state_ = system_.table().initial();
  }
  std::string_view step(Input input) override {
    allowed_ = model_.table().move(allowed_, input).to;
    if (allowed_ == kNone) throw std::logic_error("an open event was sent");
    std::tie(answer_, state_) = move_by_name(system_, state_, model_.flat().inputs[input]);
    return answer_;
  }

 private:
  const Machine& model_;
  const Machine& system_;
  State allowed_ = 0;
  State state_ = 0;
  std::string answer_;
};

ArrowDiagnosis diagnosis_of(const Machine& model, const Machine& system) {
  WatchedBox box(model, system);
  Pool pool(box, model.flat().outputs);
  Oracle oracle(pool, model.table().input_count());
  const SuitePlan plan = plan_suite(model);
  std::optional<Run> failure;
  plan.suite->for_each([&](WordView test) { return !(failure = oracle.differs(model.table(), test)); });
  return failure ? diagnose_arrows(model, plan, oracle, *failure, 8, Budget()) : ArrowDiagnosis();
}

std::vector<std::string> lines_of(const Machine& model, const EdgeChanges& changes) {
  std::vector<std::string> lines;
  for (const EdgeChange& change : changes) lines.push_back(change_line(model.drawn(), change));
  return lines;
}

// Each suspect of the system that is `text` with one edit.
std::vector<std::string> suspects_after(const std::string& text, const std::string& file, const char* from,
                                        const char* to, Undrawn undrawn = Undrawn::kOpen) {
  const Machine model = machine_of(text, file, {undrawn});
  const ArrowDiagnosis diagnosis =
      diagnosis_of(model, machine_of(replace_all(text, from, to), file, {Undrawn::kRefused}));
  EXPECT_TRUE(diagnosis.proved) << to;
  return lines_of(model, diagnosis.suspects);
}

TEST(ArrowDiagnosis, FindsTheLineOfEachEditOfAChart) {
  int wrong = 0;
  int located = 0;
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    Random random(seed);
    const std::vector<std::string> lines = random_chart(random);
    const Machine model = machine_of(join(lines, "\n"), "m.puml");
    for (const std::vector<std::string>& edited : edited_charts(lines)) {
      if (random.chance(0.5)) continue;
      SCOPED_TRACE(join(edited, "\n"));
      const Machine system =
          machine_of(join(edited, "\n"), "m.puml", {seed == 0 ? Undrawn::kRefused : Undrawn::kIgnored});
      if (!system.flat().cut_off.empty() || !can_tell_apart(model, model, system)) continue;
      const ArrowDiagnosis diagnosis = diagnosis_of(model, system);
      ASSERT_THAT(lines_of(model, diagnosis.changes), testing::SizeIs(1));
      ASSERT_TRUE(diagnosis.proved);
      const auto line =
          static_cast<std::size_t>(std::ranges::mismatch(lines, edited).in1 - lines.begin()) + 1;
      ++wrong;
      located += int{describe(model.drawn(), diagnosis.changes[0]).where.line == line};
    }
  }
  EXPECT_GT(wrong, 50);
  EXPECT_GT(located, 0.9 * wrong);
}

TEST(ArrowDiagnosis, GivesChangesAfterWhichAPlainModelIsTheSystem) {
  int pairs = 0;
  for (std::uint64_t seed = 0; seed < seed_count(60U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Model drawn =
        named(random_mealy({.states = 7, .inputs = 5, .outputs = 3, .defined = 0.4}, seed), 3);
    Model wrong = drawn;
    const std::size_t faults = 1 + seed % 2;
    for (std::size_t fault = 0; fault < faults; ++fault) {
      Model::Edge& edge = wrong.edges[random.below(wrong.edges.size())];
      if (random.chance(0.7)) edge.to = random.below(7);
      if (random.chance(0.4)) edge.output = random.below(3);
    }
    const Machine model = prepare(drawn);
    const Machine system = prepare(wrong, {Undrawn::kRefused});
    const ArrowDiagnosis diagnosis = diagnosis_of(model, system);
    if (diagnosis.failure.inputs.empty()) continue;
    ASSERT_TRUE(diagnosis.proved);
    ASSERT_LE(diagnosis.changes.size(), faults);
    ASSERT_LE(diagnosis.lower_bound, diagnosis.changes.size());
    pairs += int{diagnosis.changes.size() == 2};
    const Model after = mended(drawn, diagnosis.changes);
    if (std::ranges::count(after.edges, after.initial, &Model::Edge::from) > 0) {
      ASSERT_FALSE(can_tell_apart(model, prepare(after, {Undrawn::kRefused}), system));
    }
  }
  EXPECT_GT(pairs, case_count(5));
}

TEST(ArrowDiagnosis, OneWrongOutputIsOneSuspect) {
  const std::string ring = "stateDiagram-v2\n[*] --> A\nA --> B: a / 1\nB --> C: b / 2\nC --> A: c / 3\n";
  EXPECT_THAT(suspects_after(ring, "m.mmd", "/ 3", "/ oops"),
              testing::ElementsAre("m.mmd:5  C --c--> should answer 3, but answers oops"));
}

TEST(ArrowDiagnosis, SpeaksOfTheDrawing) {
  const std::string washer = read_text("examples/washer/washer.puml");
  const auto first = [&](const char* from, const char* to) {
    const std::vector<std::string> suspects = suspects_after(washer, "w.puml", from, to);
    return suspects.empty() ? "" : suspects[0];
  };
  EXPECT_EQ(first(" 2]", " 3]"),
            "w.puml:16  Rinsing --drained--> should be taken if rinses < 2, but is taken if rinses < 3");
  EXPECT_EQ(first("rinses = 0", "rinses = rinses"),
            "w.puml:8  Ready --start--> should do {rinses = 0}, but does nothing");
  EXPECT_EQ(first("[H*]", "[H]"),
            "w.puml:23  Paused --start--> should go to Running[H*], but goes to Running[H]");
  EXPECT_EQ(first("Running --> Paused", "Running --> Ready"),
            "w.puml:22  Running --pause--> should go to Paused, but goes to Ready");
  EXPECT_EQ(first("Running : exit / unlock_door", ""),
            "w.puml:20  the exit of Running should answer unlock_door, but answers nothing");
  EXPECT_EQ(first("Quiet --> Loud : mute / led_off", ""),
            "w.puml:27  Quiet --mute--> Loud is missing from the system");
  EXPECT_EQ(first("@enduml", "Spinning --> Off : power / lamp_off; beep\n@enduml"),
            "w.puml:17  Spinning --power--> is not in the model; it answers lamp_off; beep and goes to Off");
}

TEST(ArrowDiagnosis, AnUndrawnEventThatIsActedOnIsAnAddedArrow) {
  const std::string orders =
      "stateDiagram-v2\n[*] --> New\nNew --> Paid: pay / charged\nNew --> Cancelled: cancel / ok\nPaid --> "
      "New: refund / ok\n%%\n";
  EXPECT_THAT(suspects_after(orders, "m.mmd", "%%", "Cancelled --> Paid: pay / charged", Undrawn::kRefused),
              testing::ElementsAre(
                  "m.mmd:4  Cancelled --pay--> is not in the model; it answers charged and goes to Paid"));
}

TEST(ArrowDiagnosis, AnArrowThatIsTakenFromAWrongStateIsOneChangeWithItsAssignments) {
  const std::string chart =
      "stateDiagram-v2\n[*] --> Empty\nEmpty --> Full: put / ok\nFull --> Full: guess [n < 2] / no, n++\n"
      "Full --> Blocked: guess [n >= 2] / blocked\nFull --> Empty: take / ok, n = 0\n%%\n";
  EXPECT_THAT(suspects_after(chart, "m.mmd", "%%", "Blocked --> Empty: take / ok, n = 0", Undrawn::kRefused),
              testing::ElementsAre("m.mmd:5  Blocked --take--> is not in the model; it answers ok and goes "
                                   "to Empty and does {n = 0}"));

  const std::string dot = R"(digraph { vars="n: 0..2"; __start -> Empty; Empty -> Full [label="put / ok"]
    Full -> Full [label="guess / no", guard="n < 2", do="n++"]; Full -> Blocked [label="guess / blocked", guard="n == 2"]
    Full -> Empty [label="take / ok", do="n = 0"]; /**/ })";
  EXPECT_THAT(suspects_after(dot, "m.dot", "/**/", R"(Blocked -> Empty [label="take / ok", do="n = 0"])",
                             Undrawn::kRefused),
              testing::ElementsAre("m.dot:2  Blocked --take--> is not in the model; it answers ok and goes "
                                   "to Empty and does {n = 0}"));
}

TEST(ArrowDiagnosis, MovesALimitOfADotModelAndItsRange) {
  const std::string card = R"(digraph { vars="n: 0..2"; __start -> s
    s -> s [label="wrong / denied", guard="n < 2", do="n++"]
    s -> t [label="wrong / locked", guard="n == 2"]
    s -> s [label="right / welcome", do="n = 0"]
    t -> t [label="wrong | right / locked"] })";
  const Machine model = machine_of(card, "m.dot");
  const Machine system = machine_of(replace_all(card, "2\"", "3\""), "m.dot");
  const ArrowDiagnosis diagnosis = diagnosis_of(model, system);
  ASSERT_EQ(diagnosis.changes.size(), 1U);
  const Machine after = prepare(mended(model.drawn(), diagnosis.changes));
  EXPECT_FALSE(can_tell_apart(system, system, after)) << lines_of(model, diagnosis.changes)[0];
}

TEST(ArrowDiagnosis, ASystemThatActsOnUndrawnEventsGetsOnlySuspects) {
  const std::string ring =
      "stateDiagram-v2\n[*] --> A\nA --> B: a / 1\nB --> C: b / 2\nC --> D: c / 3\nD --> A: d / 4\n";
  const Machine model = machine_of(ring, "m.mmd");
  const std::string eager = "E --> F: c / 1\nF --> E: d / 2\nE --> F: a / 3\nF --> E: b / 4\n";
  const ArrowDiagnosis diagnosis = diagnosis_of(
      model, machine_of(replace_all(ring, "B --> C", "B --> E") + eager, "s.mmd", {Undrawn::kIgnored}));
  EXPECT_FALSE(diagnosis.proved);
  EXPECT_EQ(diagnosis.lower_bound, 1U);
  ASSERT_EQ(diagnosis.changes.size(), 1U);
  EXPECT_EQ(diagnosis.changes[0].input, "b");
}

TEST(ArrowDiagnosis, ASystemThatNamesAnotherStateHasNotRefused) {
  const std::string order =
      "stateDiagram-v2\n[*] --> New\nNew --> Paid: pay\nPaid --> Sent: ship\nSent --> Back: cancel\n";
  const MachineOptions options{.observe = Observe::kStates};
  const Machine model = machine_of(order, "m.mmd", options);
  const ArrowDiagnosis diagnosis =
      diagnosis_of(model, machine_of(replace_all(order, "Back", "New"), "m.mmd", options));
  EXPECT_THAT(lines_of(model, diagnosis.suspects),
              testing::ElementsAre("m.mmd:5  Sent --cancel--> should go to Back, but goes to New"));
}

TEST(ArrowDiagnosis, ALateLockIsNotALockThatNeverComes) {
  const auto card = [](int tries) {
    std::string text = "stateDiagram-v2\n[*] --> t0\n";
    for (int at = 0; at < tries; ++at) {
      text += fmt::format("t{0} --> t{1}: wrong / denied\nt{0} --> t0: right / welcome\n", at, at + 1);
    }
    return machine_of(text, "m.mmd", {Undrawn::kIgnored});
  };
  for (const int tries : {1, 3, 7}) EXPECT_FALSE(diagnosis_of(card(tries), card(tries + 1)).proved) << tries;
}

TEST(WasherExample, PassesAndEachBugGetsItsLine) {
  const auto test = [](const char* bug) {
    return run_misstep({"test", "examples/washer/washer.puml", "--json", "--reset", "RESET", "--",
                        "examples/washer/washer.py", bug});
  };
  EXPECT_EQ(test("").status, 0);
  for (const auto& [bug, line] : {std::pair("limit", 16), {"count", 8}, {"history", 23}, {"door", 21}}) {
    const Outcome outcome = test(bug);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.number("/changes/0/line"), line) << outcome.out;
  }
}

}  // namespace
}  // namespace misstep
