#include "misstep/sat/minimiser.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "misstep/base/error.hpp"
#include "misstep/base/random.hpp"

namespace misstep::sat {
namespace {

void add_pigeonhole(Solver& solver, std::size_t holes) {
  std::vector<std::vector<Literal>> by_hole(holes);
  for (std::size_t pigeon = 0; pigeon <= holes; ++pigeon) {
    const std::vector<Literal> choices = solver.fresh(holes);
    solver.add(choices);
    for (std::size_t hole = 0; hole < holes; ++hole) by_hole[hole].push_back(choices[hole]);
  }
  for (const auto& pigeons : by_hole) solver.add_at_most_one(pigeons);
}

std::vector<Literal> assignment(const std::vector<Literal>& variables, unsigned bits) {
  std::vector<Literal> literals;
  for (std::size_t at = 0; at < variables.size(); ++at) {
    literals.push_back((bits >> at & 1) != 0 ? variables[at] : -variables[at]);
  }
  return literals;
}

TEST(Solver, CountsExactlyOne) {
  Solver solver{Budget()};
  const std::vector<Literal> variables = solver.fresh(12);
  solver.add_exactly_one(variables);
  for (unsigned bits = 0; bits < 1U << 12; ++bits) {
    ASSERT_EQ(solver.solve(assignment(variables, bits)) == Answer::kSatisfiable, std::popcount(bits) == 1);
  }
}

TEST(Solver, StopsAtItsLimitsAndGoesOn) {
  Solver solver{Budget()};
  add_pigeonhole(solver, 7);
  EXPECT_EQ(solver.solve({}, 5), Answer::kUnknown);
  solver.allow(1'000'000);
  EXPECT_EQ(solver.solve(), Answer::kUnknown);
  solver.allow(UINT64_MAX);
  EXPECT_EQ(solver.solve(), Answer::kUnsatisfiable);

  Solver hurried{Budget(0.02)};
  add_pigeonhole(hurried, 20);
  EXPECT_EQ(hurried.solve(), Answer::kUnknown);
  Solver cramped{Budget(Budget::kForever, 10'000)};
  EXPECT_THROW(add_pigeonhole(cramped, 20), OutOfBudget);
}

TEST(Totalizer, BoundsTheTrueLiterals) {
  Solver solver{Budget()};
  const std::vector<Literal> variables = solver.fresh(7);
  Totalizer counter(solver, variables);
  for (const int bound : {1, 0, 4, 2, 7, 6}) {
    for (unsigned bits = 0; bits < 1U << 7; ++bits) {
      std::vector<Literal> assumptions = assignment(variables, bits);
      assumptions.push_back(counter.at_most(static_cast<std::size_t>(bound)));
      ASSERT_EQ(solver.solve(assumptions) == Answer::kSatisfiable, std::popcount(bits) <= bound);
    }
  }
}

TEST(Minimiser, FindsWhatEnumerationDoesAsClausesAreAdded) {
  constexpr unsigned kVariables = 9;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Solver solver{Budget()};
    Minimiser minimiser(solver);
    const std::vector<Literal> variables = solver.fresh(kVariables);
    std::vector<std::optional<std::uint64_t>> costs(1U << kVariables, 0);
    for (unsigned at = 0; at < kVariables; ++at) {
      const std::uint64_t price = random.below(5);
      minimiser.add_cost(variables[at], price);
      for (unsigned bits = 0; bits < costs.size(); ++bits) *costs[bits] += (bits >> at & 1) * price;
    }
    for (int clause = 0; clause < 30; ++clause) {
      const unsigned a = random.below(kVariables);
      const unsigned b = random.below(kVariables);
      const bool positive = random.chance(0.8);
      solver.add({positive ? variables[a] : -variables[a], positive ? variables[b] : -variables[b]});
      std::optional<std::uint64_t> least;
      for (unsigned bits = 0; bits < costs.size(); ++bits) {
        if ((bits >> a & 1) != positive && (bits >> b & 1) != positive) costs[bits].reset();
        if (costs[bits]) least = std::min(least.value_or(UINT64_MAX), *costs[bits]);
      }
      ASSERT_EQ(minimiser.solve(), least ? Answer::kSatisfiable : Answer::kUnsatisfiable);
      if (!least) break;
      unsigned chosen = 0;
      for (unsigned at = 0; at < kVariables; ++at) chosen |= unsigned{solver.value(variables[at])} << at;
      EXPECT_EQ(minimiser.lower_bound(), least);
      EXPECT_EQ(costs[chosen], least);
    }
  }
}

}  // namespace
}  // namespace misstep::sat
