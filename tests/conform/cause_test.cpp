// That what a failed test says of its cause is true.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/box/model_box.hpp"
#include "misstep/conform/test.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/report/test_report.hpp"
#include "support/choices.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"
#include "support/table_box.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;
using testing::Not;

// Input 0 is a wrong PIN, and `limit` of them in a row lock it.
Mealy card(Id limit, Id inputs) {
  Mealy machine(limit + 1, inputs);
  for (State state = 0; state <= limit; ++state) {
    for (Input input = 0; input < inputs; ++input) {
      const Mealy::Move open = input == 0 ? Mealy::Move{1, state + 1} : Mealy::Move{1 + input, 0};
      machine.set(state, input, state == limit ? Mealy::Move{0, limit} : open);
    }
  }
  return machine;
}

// Its outputs are numbered as `named` does.
Mealy table_of(const Model& model) {
  Mealy table(model.states.size(), model.inputs.size());
  table.set_initial(model.initial);
  for (const Model::Edge& edge : model.edges)
    table.set(edge.from, edge.input,
              {static_cast<Output>(std::stoul(model.outputs[edge.output].substr(1))), edge.to});
  return table;
}

Mealy diagnosed_system(const Diagnosis& diagnosis) {
  return table_of(diagnosis.changes.empty() ? diagnosis.system.value()
                                            : mended(*diagnosis.model, diagnosis.changes));
}

TEST(Cause, OfALimitThatIsOffByOneIsTheSystem) {
  for (const Id inputs : {2, 3, kSanitized ? 4 : 8}) {
    for (const Id limit : {2, 3, 6}) {
      for (const Id real : {limit - 1, limit + 1}) {
        SCOPED_TRACE(testing::Message() << inputs << " inputs, " << real << " for " << limit);
        TableBox box(card(real, inputs));
        const TestResult result = test_model(named(card(limit, inputs)), box);
        ASSERT_EQ(result.verdict, Verdict::kFail);
        EXPECT_GE(result.diagnosis.all_differences_up_to, limit + 2);
        EXPECT_FALSE(shortest_difference(card(real, inputs), diagnosed_system(result.diagnosis)));
        EXPECT_EQ(result.failure->inputs.size(), std::min(limit, real) + 1);
      }
    }
  }
}

TEST(Cause, IsNotProvedByTheSuiteOfAModelThatHasCollapsed) {
  Mealy never_locks = card(30, 3);
  never_locks.set(29, 0, {1, 29});
  TableBox box(never_locks);
  const TestResult result = test_model(named(card(30, 3)), box);
  EXPECT_FALSE(result.diagnosis.proof);
  EXPECT_EQ(result.diagnosis.stop, Diagnosis::Stop::kFewerStates);
  EXPECT_NE(result.failure->length, Failure::Length::kShortest);
}

TEST(Cause, OfAnUnrelatedSystemIsItsModelAndEveryDifference) {
  for (std::uint64_t seed = 0; seed < seed_count(12U); ++seed) {
    SCOPED_TRACE(seed);
    const Model model = named(random_mealy({.states = 6, .inputs = 4, .outputs = 2}, seed), 2);
    const Mealy system = random_mealy({.states = 9, .inputs = 4, .outputs = 2}, 100 + seed);
    TableBox box(system);
    const Diagnosis diagnosis = test_model(model, box).diagnosis;
    ASSERT_TRUE(diagnosis.system);
    EXPECT_FALSE(shortest_difference(system, diagnosed_system(diagnosis)));
    const auto lengths = [](const Differences& differences) {
      std::map<std::pair<std::string, std::vector<std::optional<std::string>>>, std::size_t> all;
      for (const Difference& each : differences.found) all[{each.input, each.outputs}] = each.witness.size();
      return all;
    };
    EXPECT_EQ(lengths(diagnosis.differences),
              lengths(list_differences(std::array{table_of(model), system}, model.inputs, model.outputs)));
  }
}

TEST(Cause, EachOfSeveralChangesHasARunThatNeedsIt) {
  int several = 0;
  for (std::uint64_t seed = 0; seed < seed_count(40U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mealy table = random_mealy({.states = 6, .inputs = 3, .outputs = 3}, seed);
    Mealy system = table;
    for (int slip = 0; slip < 3; ++slip)
      system.set(random.below(6), random.below(3), {random.below(3), random.below(6)});
    TableBox box(system);
    const Diagnosis diagnosis = test_model(named(table, 3), box).diagnosis;
    if (diagnosis.changes.size() < 2) continue;
    ++several;
    ASSERT_EQ(diagnosis.witnesses.size(), diagnosis.changes.size());
    for (std::size_t at = 0; at < diagnosis.changes.size(); ++at) {
      EdgeChanges others = diagnosis.changes;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
      const auto& witness = diagnosis.witnesses[at];
      EXPECT_EQ(system.run(witness.inputs), witness.outputs);
      EXPECT_NE(table_of(mended(*diagnosis.model, others)).run(witness.inputs), witness.outputs);
    }
  }
  EXPECT_GT(several, case_count(20));
}

TEST(Cause, InAPartialModelIsNeverSaidToNeedMoreChangesThanWereMade) {
  int failures = 0;
  for (std::uint64_t seed = 0; seed < seed_count(60U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Mealy system = random_mealy({.states = 5, .inputs = 3, .outputs = 3}, seed);
    Mealy table = system;
    for (int open = 0; open < 4; ++open) table.set(1 + random.below(4), random.below(3), {});
    const Id slips = 1 + seed % 3;
    for (Id slip = 0; slip < slips; ++slip)
      system.set(random.below(5), random.below(3), {random.below(3), random.below(5)});
    TableBox box(system);
    const TestResult result = test_model(named(table, 3), box);
    failures += result.failure ? 1 : 0;
    EXPECT_LE(result.diagnosis.lower_bound, slips);
    for (const EdgeChange& change : result.diagnosis.changes) EXPECT_NE(change.edge, kNone);
  }
  EXPECT_GT(failures, case_count(30));
}

TEST(Cause, IsNoTransitionWhenTheResetLeaks) {
  const Model model = parse_model(R"(digraph { __start -> new
    new -> spent [label="use / done"]; new -> spent [label="drop / no"]
    spent -> spent [label="use / no\ndrop / no"] })",
                                  "ticket.dot");
  for (const bool spent_at_first : {false, true}) {
    bool spent = spent_at_first;
    FunctionBox box(
        model.inputs, [] {},
        [&](const std::string& input) {
          return !std::exchange(spent, true) && input == "use" ? "done" : "no";
        });
    const std::string report = test_text(model, test_model(model, box));
    EXPECT_THAT(report, HasSubstr("reset"));
    EXPECT_THAT(report, Not(HasSubstr("CAUSE")));
  }
}

TEST(Failure, ThatWasShrunkIsKeptWhenTimeRunsOut) {
  // The interruption comes when a run has shown the failure in two inputs.
  const Model model =
      parse_model(R"(digraph { __start -> s; s -> s [label="a / 0\nb / 0\nc / 0"] })", "m.dot");
  const Files files;
  Supervisor user;
  std::string run;
  FunctionBox box(
      model.inputs, [&] { run.clear(); },
      [&](const std::string& input) {
        run += input;
        if (run == "cb") user.cancel();
        return run.find('c') != std::string::npos && input == "b" ? "1" : "0";
      });
  const TestResult result =
      test_model(model, box, {.suite_file = files.add("t.jsonl", R"({"inputs": ["a", "c", "a", "a", "b"]})")},
                 Budget().under(user));
  ASSERT_EQ(result.verdict, Verdict::kFail);
  EXPECT_EQ(model.inputs.spell(result.failure->inputs), (std::vector<std::string>{"c", "b"}));
}

TEST(LateReply, IsTriedAgainAndCounted) {
  class LateOnce : public TableBox {
   public:
    using TableBox::TableBox;
    std::string_view step(Input input) override { return ++steps_ == 7 ? kSilence : TableBox::step(input); }
    void settle(bool /*foreseen*/) override { throw LateReply("late"); }

   private:
    int steps_ = 0;
  };
  const Mealy table = random_mealy({}, 1);
  LateOnce box(table);
  const TestResult result = test_model(named(table), box);
  EXPECT_EQ(result.verdict, Verdict::kPass);
  EXPECT_THAT(claim_text(result), HasSubstr("A reply came late in 1 run"));
}

// The wrong edge is among the suspects, whatever else is.
void expect_suspected(const Model& model, const Model& mutant, Id edge, const TestResult& result) {
  const EdgeChange truth = as_written(mutant, edge);
  EXPECT_THAT(result.diagnosis.suspects, testing::Contains(truth)) << test_text(model, result);
  EXPECT_FALSE(result.diagnosis.proof);
}

TEST(Suspects, OfASystemWithChoicesHoldTheWrongEdge) {
  int failures = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Model model = random_choices({.states = 4, .outputs = 4}, 2, random);
    Model mutant = model;
    const Id edge = random.below(model.edges.size());
    mutant.edges[edge].to = random.below(4);
    const TestResult result = test_model(model, *model_box(mutant, model.inputs, seed));
    if (!result.failure || is_deterministic(model)) continue;
    ++failures;
    expect_suspected(model, mutant, edge, result);
  }
  EXPECT_GT(failures, 15);
}

TEST(Suspects, OfASystemWithoutAResetHoldTheWrongEdge) {
  int failures = 0;
  for (std::uint64_t seed = 0; seed < seed_count(40U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Mealy table = random_mealy({.states = 6, .inputs = 3, .outputs = 3}, seed);
    for (State state = 0; state < 6; ++state) table.set(state, 0, {random.below(3), (state + 1) % 6});
    const Model model = named(table, 3);
    Model mutant = model;
    const Id edge = random.below(model.edges.size());
    mutant.edges[edge].to = random.below(6);
    const TestResult result = test_model(model, *model_box(mutant, model.inputs), {.no_reset = true});
    if (!result.failure) continue;
    ++failures;
    expect_suspected(model, mutant, edge, result);
  }
  EXPECT_GT(failures, case_count(20));
}

}  // namespace
}  // namespace misstep
