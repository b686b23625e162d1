#include "misstep/conform/test.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "misstep/box/model_box.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/identify/minimize.hpp"
#include "support/faults.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

constexpr const char* kDimmerModel = "examples/dimmer/model.dot";
constexpr const char* kDimmerProgram = "examples/dimmer/dimmer.sh";
// Each input merges two states that answer it alike, so there is no distinguishing sequence.
constexpr const char* kMerging = R"(digraph { __start -> p
  p -> r [label="a/0"]  q -> r [label="a/0"]  r -> q [label="a/1"]
  p -> q [label="b/1"]  q -> p [label="b/0"]  r -> p [label="b/0"] })";

Mealy connected_machine(const Shape& shape, std::uint64_t seed) {
  for (Random random(seed);;) {
    Mealy machine = random_mealy(shape, random.bits());
    bool connected = true;
    for (State state = 0; state < shape.states; ++state) {
      connected = connected && AccessTree(machine, state).reaches(machine.initial());
    }
    if (connected && (machine.move(0, 0).defined() || machine.move(0, 1).defined())) return machine;
  }
}

Word whole(const CheckingSequence& sequence) {
  Word word;
  sequence.for_each_piece([&](WordView piece) {
    word.insert(word.end(), piece.begin(), piece.end());
    return true;
  });
  return word;
}

// Tries every machine of some size that gives the model's answers to one word, numbering states by first use.
class PassingMachines {
 public:
  PassingMachines(const Mealy& model, Word word, Id states)
      : model_(model),
        word_(std::move(word)),
        outputs_(model.run(word_)),
        machine_(states, model.input_count()) {}

  /// Whether one of them ends in a state that differs from the model's, or has a transition left free there.
  bool one_ends_wrong(std::size_t at = 0, State state = 0, Id used = 1) {
    for (; at < word_.size() && machine_.move(state, word_[at]).defined(); ++at) {
      if (machine_.move(state, word_[at]).output != outputs_[at]) return false;
      state = machine_.move(state, word_[at]).to;
    }
    if (at == word_.size())
      return shortest_difference(model_, model_.after(word_), machine_, state).has_value();
    for (State to = 0; to < std::min(used + 1, machine_.state_count()); ++to) {
      machine_.set(state, word_[at], {outputs_[at], to});
      if (one_ends_wrong(at + 1, to, std::max(used, to + 1))) return true;
    }
    machine_.set(state, word_[at], {});
    return false;
  }

 private:
  const Mealy& model_;
  Word word_;
  Word outputs_;
  Mealy machine_;
};

TEST(CheckingSequence, LetsNoWrongMachineWithinTheBoundPass) {
  std::map<std::string, int> methods;
  int caught_when_cut = 0;
  for (std::uint64_t seed = 0; seed < seed_count(150U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Id states = 1 + seed % 4;
    const bool partial = seed % 5 == 0 && states < 4;
    const Mealy machine = connected_machine({.states = states, .defined = partial ? 0.8 : 1}, seed);
    const Id largest_searched = partial ? 3 : seed < 16 ? 5 : 4;
    const Id extra = std::min<Id>(seed / 4 % 3, largest_searched - states);
    const CheckingSequence sequence(plain_model(named(machine)), {.extra_states = extra, .seed = seed});
    Word word = whole(sequence);
    ASSERT_EQ(sequence.length(), word.size());
    ASSERT_NE(machine.after(word), kNone);
    ASSERT_EQ(sequence.guarantee().state_bound, state_bound(machine, extra));
    ASSERT_FALSE(PassingMachines(machine, word, sequence.guarantee().state_bound).one_ends_wrong());
    ++methods[sequence.guarantee().method];
    word.resize(word.size() / 8);
    if (PassingMachines(machine, word, sequence.guarantee().state_bound).one_ends_wrong()) ++caught_when_cut;
  }
  EXPECT_GT(methods["distinguishing sequence"], case_count(30));
  EXPECT_GT(methods["randomised"], case_count(30));
  EXPECT_GT(caught_when_cut, case_count(30))
      << "the oracle finds no impostor even for a fraction of the sequence";
}

TEST(CheckingSequence, LetsAWrongSystemPassNoMoreOftenThanItStates) {
  // Only one word of three inputs leads from the model's only state to the fault.
  Mealy model(1, 2);
  Mealy system(3, 2);
  for (Input input = 0; input < 2; ++input) {
    model.set(0, input, {0, 0});
    for (State state = 0; state < 3; ++state) system.set(state, input, {0, input * (state + 1) % 3});
  }
  system.set(2, 1, {1, 0});
  int passes = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const CheckingSequence sequence(plain_model(named(model)),
                                    {.method = Method::kHsi, .extra_states = 2, .seed = seed}, 0.25);
    ASSERT_EQ(sequence.guarantee().error, 0.25);
    if (system.run(whole(sequence)) == model.run(whole(sequence))) ++passes;
  }
  EXPECT_LE(passes, 100);
}

TEST(TestWithoutReset, FailsEveryMutantThatStaysWrong) {
  const SuiteOptions options{.method = Method::kAds, .extra_states = 0};
  int failed = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy machine = minimize(connected_machine({.states = 8, .inputs = 3}, seed)).machine;
    const Mealy mutant = with_faults(machine, seed % 3, random);
    const Model model = named(machine, 2);
    const TestResult result =
        test_model(model, *model_box(named(mutant, 2), model.inputs), {.suite = options, .no_reset = true});
    ASSERT_EQ(result.tests, 1U);
    if (result.verdict == Verdict::kPass) {
      const Word word = whole(CheckingSequence(plain_model(model), options));
      ASSERT_FALSE(shortest_difference(machine, machine.after(word), mutant, mutant.after(word)));
      continue;
    }
    ++failed;
    ASSERT_EQ(result.failure->inputs.size(), result.inputs);
    ASSERT_EQ(result.failure->observed, mutant.run(result.failure->inputs));
    ASSERT_NE(result.failure->observed.back(), result.failure->expected.back());
  }
  EXPECT_GT(failed, 20);
  EXPECT_LE(failed, 40);
}

TEST(NoResetCommand, StartsTheProgramOnceAndSaysWhatAPassProves) {
  const Files files;
  const std::string program = files.add(
      "once.sh", fmt::format("#!/bin/sh\nmkdir {} && exec {}\n", files.path("started"), kDimmerProgram));
  const Outcome outcome = run_misstep({"test", kDimmerModel, "--no-reset", "--json", "--", program});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.field("/tests"), "1");
  EXPECT_EQ(outcome.field("/state_bound"), "5");
  EXPECT_THAT(outcome.field("/claim"), HasSubstr("the state at the end, not the one at the start"));
  EXPECT_EQ(outcome.field("/inputs"),
            run_misstep({"suite", kDimmerModel, "--no-reset", "--count", "--json"}).field("/inputs"));
}

TEST(NoResetCommand, ReportsAFailureAsNeitherConfirmedNorShrunk) {
  const Outcome outcome = run_misstep(
      {"test", "examples/vending/model.dot", "--no-reset", "--json", "--", "examples/vending/vending.sh"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.field("/failure/confirmed"), "false");
  EXPECT_EQ(outcome.field("/failure/length"), R"("as seen")");
  EXPECT_THAT(outcome.field("/claim"), HasSubstr("neither confirmed nor shrunk"));
  EXPECT_THAT(run_misstep({"test", kDimmerModel, "--no-reset", "--", kDimmerProgram, "3"}).out,
              HasSubstr("one that the model gives from full. The system may start there"));
}

TEST(NoResetCommand, StatesTheErrorOfARandomSequence) {
  const Outcome usual = run_misstep({"suite", "-", "--no-reset", "--count", "--json"}, kMerging);
  const Outcome quick =
      run_misstep({"suite", "-", "--no-reset", "--count", "--json", "--error", "0.01"}, kMerging);
  EXPECT_THAT(usual.err, HasSubstr("with probability at most 1e-06"));
  EXPECT_THAT(quick.err, HasSubstr("with probability at most 0.01"));
  EXPECT_LT(quick.number("/inputs"), usual.number("/inputs"));
  EXPECT_EQ(run_misstep({"suite", "-", "--no-reset", "--error", "1"}, kMerging).status, 2);
}

TEST(NoResetCommand, NamesTheStatesWithNoWayBack) {
  const Files files;
  const std::string model = files.add("fuse.dot", R"(digraph { __start -> whole
    whole -> warm [label="load/ok"]  warm -> whole [label="rest/ok"]
    warm -> blown [label="load/pop"]  blown -> cold [label="rest/ok"] })");
  for (const Outcome& outcome : {run_misstep({"suite", model, "--no-reset"}),
                                 run_misstep({"test", model, "--no-reset", "--against", model})}) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("fuse.dot:3: "));
    EXPECT_THAT(outcome.err, HasSubstr("from 2 states: blown, cold"));
  }
}

}  // namespace
}  // namespace misstep
