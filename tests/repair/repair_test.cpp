#include "misstep/repair/repair.hpp"

#include <gtest/gtest.h>

#include <map>

#include "misstep/repair/faulty_windows.hpp"
#include "misstep/repair/repair_formula.hpp"
#include "support/faults.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

using Verdict = Repairs::Verdict;

// Decides each transition when a run first takes it, in every way. Counts the repairs of each size.
class Enumeration {
 public:
  Enumeration(const Mealy& machine, const RunTree& runs)
      : machine_(machine),
        runs_(runs),
        decided_(machine.state_count(), machine.input_count()),
        states_(runs.size(), machine.initial()) {
    visit(1, 0);
  }

  std::map<std::size_t, std::size_t> repairs;

 private:
  void visit(RunTree::Node node, std::size_t changes) {
    if (node == runs_.size()) {
      ++repairs[changes];
      return;
    }
    const State from = states_[runs_.parent(node)];
    const Input input = runs_.input(node);
    const Mealy::Move earlier = decided_.move(from, input);
    for (State to = 0; to < machine_.state_count(); ++to) {
      const Mealy::Move move{runs_.output(node), to};
      if (earlier.defined() && earlier != move) continue;
      decided_.set(from, input, move);
      states_[node] = to;
      visit(node + 1, changes + (!earlier.defined() && move != machine_.move(from, input) ? 1 : 0));
    }
    decided_.set(from, input, earlier);
  }

  const Mealy& machine_;
  const RunTree& runs_;
  Mealy decided_;
  std::vector<State> states_;
};

struct Problem {
  Mealy machine;
  RunTree runs;
};

// The system has faults, and sometimes more states than the model.
Problem random_problem(std::uint64_t seed) {
  Random random(seed);
  const Mealy machine = random_mealy(
      {.states = 2 + random.below(seed % 2 == 0 ? 3 : 2), .defined = seed % 3 == 0 ? 0.8 : 1}, seed);
  const Mealy system = seed % 5 == 0 ? random_mealy({.states = 6}, seed) : with_faults(machine, 4, random);
  return {machine, random_runs(system, 1 + random.below(4), 12, random)};
}

TEST(LeastRepairs, ListsWhatEnumerationFinds) {
  int impossible = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const auto [machine, runs] = random_problem(seed);
    const RepairOptions options{.add_states = static_cast<Id>(seed % 2), .top = 100'000};
    Mealy larger = machine;
    if (options.add_states == 1) larger.add_state();
    const auto expected = Enumeration(larger, runs).repairs;
    const Repairs found = least_repairs(machine, runs, options, Budget());

    ASSERT_EQ(found.verdict, expected.empty() ? Verdict::kImpossible : Verdict::kOptimal);
    if (expected.empty()) {
      ++impossible;
      continue;
    }
    EXPECT_TRUE(found.all_listed);
    EXPECT_EQ(found.lower_bound, expected.begin()->first);
    EXPECT_EQ(found.repairs.size(), expected.begin()->second);
    for (const auto& changes : found.repairs) {
      EXPECT_EQ(changes.size(), found.lower_bound);
      EXPECT_TRUE(gives_all(changed(machine, changes), runs));
    }
  }
  EXPECT_GT(impossible, 10);
}

TEST(FaultyWindows, AreAllTouchedByTheTrueFaults) {
  int needing_two = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mealy machine = random_mealy({.states = 12, .inputs = 8, .outputs = 4}, seed);
    const Mealy system = with_faults(machine, 2, random);
    FaultyWindows windows(machine, random_runs(system, 1 + seed % 3, 1000, random));
    FaultyWindows::Set left = windows.all();
    for (State state = 0; state < machine.state_count(); ++state) {
      for (Input input = 0; input < machine.input_count(); ++input) {
        if (machine.move(state, input) != system.move(state, input))
          left &= ~windows.touched_by(state, input);
      }
    }
    EXPECT_EQ(left, 0U);
    EXPECT_TRUE(windows.can_touch(windows.all(), 2));
    needing_two += windows.can_touch(windows.all(), 1) ? 0 : 1;
  }
  EXPECT_GT(needing_two, 30);
}

TEST(RepairFormula, ListsWhatEnumerationFinds) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const auto [machine, runs] = random_problem(seed);
    const auto expected = Enumeration(machine, runs).repairs;
    const std::size_t least = expected.empty() ? kAnySize : expected.begin()->first;
    RepairFormula formula(machine, runs, Budget());
    std::size_t count = 0;
    for (; const auto changes = formula.next(least, UINT64_MAX); ++count) {
      EXPECT_EQ(changes->size(), least);
      EXPECT_TRUE(gives_all(changed(machine, *changes), runs));
    }
    EXPECT_TRUE(formula.finished());
    EXPECT_EQ(count, expected.empty() ? 0 : expected.begin()->second);
  }
}

TEST(LeastRepairs, KeepsToItsBounds) {
  Random random(3);
  const Mealy machine = random_mealy({.states = 40, .inputs = 5, .outputs = 4}, 3);
  const RunTree runs = random_runs(with_faults(machine, 6, random), 300, 25, random);
  const Repairs free = least_repairs(machine, runs, {}, Budget());
  ASSERT_TRUE(free.optimal());
  const std::size_t size = free.repairs.at(0).size();
  ASSERT_GE(size, 3U);

  EXPECT_EQ(least_repairs(machine, runs, {.max_size = size - 1}, Budget()).verdict, Verdict::kTooLarge);
  EXPECT_TRUE(least_repairs(machine, runs, {.lower_bound = size, .max_size = size}, Budget()).optimal());
  const Repairs hurried = least_repairs(machine, runs, {}, Budget(0));
  EXPECT_EQ(hurried.verdict, Verdict::kUnproved);
  EXPECT_LE(hurried.lower_bound, size);
}

}  // namespace
}  // namespace misstep
