#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "in_process.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/reduce/cnf/cnf_passes.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

Cnf formula_of(std::string_view text) {
  Cnf formula = parse_dimacs(text, "f.cnf");
  formula.comments.clear();
  formula.numbers.clear();
  return formula;
}

/// Clauses of three different variables.
std::string random_formula(std::uint64_t seed, int variables, int clauses, bool quantified) {
  Random random(seed);
  std::string text = fmt::format("p cnf {} {}\n", variables, clauses);
  std::vector<int> order;
  for (int variable = 1; variable <= variables; ++variable) {
    order.push_back(variable);
    if (quantified) text += fmt::format("{} {} 0\n", random.chance(0.3) ? 'a' : 'e', variable);
  }
  for (int clause = 0; clause < clauses; ++clause) {
    random.shuffle(order);
    for (int at = 0; at < 3; ++at) text += fmt::format("{} ", random.chance(0.5) ? order[at] : -order[at]);
    text += "0\n";
  }
  return text;
}

/// Tries every assignment, and ignores the prefix.
bool satisfiable(const Cnf& formula) {
  for (unsigned values = 0; values < 2U << formula.variables; values += 2) {
    const auto is_true = [values](int literal) {
      return ((values >> std::abs(literal) & 1) != 0) == (literal > 0);
    };
    std::size_t index = 0;
    while (index < formula.size() && std::any_of(formula[index].begin(), formula[index].end(), is_true))
      ++index;
    if (index == formula.size()) return true;
  }
  return false;
}

/// Reads the text itself: a true header, variables 1..n, and a prefix that alternates and binds only those,
/// once.
void expect_normal(const std::string& text) {
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  std::set<std::int64_t> used{0};
  std::set<std::int64_t> bound;
  std::size_t blocks = 0;
  for (std::size_t at = 1; at < lines.size(); ++at) {
    const std::vector<std::string_view> words = split_words(lines[at]);
    ASSERT_EQ(words.back(), "0") << text;
    if (parse_integer(words[0])) {
      for (const std::string_view word : words) used.insert(std::abs(*parse_integer(word)));
      continue;
    }
    ++blocks;
    ASSERT_TRUE(blocks == at && words.size() > 2 && lines[at][0] != lines[at - 1][0]) << text;
    for (std::size_t word = 1; word + 1 < words.size(); ++word) {
      ASSERT_TRUE(bound.insert(*parse_integer(words[word])).second) << text;
    }
  }
  ASSERT_EQ(lines[0], fmt::format("p cnf {} {}", used.size() - 1, lines.size() - 1 - blocks));
  ASSERT_EQ(*used.rbegin() + 1, std::ssize(used)) << text;
  ASSERT_TRUE(std::includes(used.begin(), used.end(), bound.begin(), bound.end())) << text;
}

TEST(Dimacs, ReadsFilesAsTheyAreFound) {
  const std::string tidy = "p cnf 3 2\n1 -2 0\n3 0\n";
  for (const char* const text : {
           "c title\r\np  cnf\t3 2\r\n1 -2 0\r\n\r\nc between\r\n3 0\r\n",
           "p cnf 3 2\n1\n-2\n0 3\n0\n",
           "p cnf 3 2\n 1 -2 0\n3 0\n%\n0\n",
           "p cnf 1 7\n1 -2 0\n3",
           "p cnf 2147483647 2\n10 -500 0\n2147483647 0\n",
       }) {
    EXPECT_EQ(print_dimacs(formula_of(text)), tidy) << text;
  }
  EXPECT_EQ(print_dimacs(formula_of("p cnf 4 1\ne 1 0\na 2 0\ne 0\ne 4 0\n1 4 4 0\n")),
            "p cnf 2 1\ne 1 2 0\n1 2 2 0\n");
  EXPECT_EQ(print_dimacs(parse_dimacs("p cnf 99 1\nc x\n7 -42 0\n", "f")), "c x\np cnf 42 1\n7 -42 0\n");
}

TEST(Dimacs, SaysWhereAFileIsMalformed) {
  const auto error = [](std::string_view text) { return error_of([text] { formula_of(text); }); };
  EXPECT_EQ(error("c\n1 2 0\n"), "f.cnf:2: expected the header \"p cnf\", found \"1\"");
  EXPECT_EQ(error("p cnf 1 1\ne 1 0\na 1 0\n"), "f.cnf:3: variable 1 is quantified twice");
  EXPECT_EQ(error("p cnf 1 1\n-2147483648 0\n"),
            "f.cnf:2: expected 0 or a literal from -2147483647 to 2147483647, found \"-2147483648\"");
}

TEST(CnfPasses, GiveOnlyNormalFormulas) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Cnf formula = formula_of(random_formula(seed, 7, 6, true) + "-1 0\n0\n2 2 -2 0\n");
    for (const Pass<Cnf>& pass :
         {drop_clauses(), drop_literals(), fix_variables(false), fix_variables(true), propagate_units(),
          eliminate_variables(), merge_variables(3), merge_clauses(3), flip_variables(), flip_literals(),
          move_blocks(), move_variables()}) {
      SCOPED_TRACE(fmt::format("seed {}, {}", seed, pass.name));
      int candidates = 0;
      for (std::size_t item = 0; item < pass.count(formula); ++item) {
        const std::optional<Cnf> candidate = pass.apply(formula, {item, item + 1});
        if (!candidate) continue;
        ++candidates;
        expect_normal(print_dimacs(*candidate));
      }
      EXPECT_GT(candidates, 0);
    }
  }
}

TEST(CnfPasses, ResolutionAndFixingAgreeWithEnumeration) {
  int unsatisfiable = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const Cnf formula = formula_of(random_formula(seed, 5, 24, false));
    const bool expected = satisfiable(formula);
    unsatisfiable += expected ? 0 : 1;
    const Chunk variable{seed % 5, seed % 5 + 1};
    EXPECT_EQ(satisfiable(*eliminate_variables().apply(formula, variable)), expected);
    EXPECT_EQ(satisfiable(*fix_variables(false).apply(formula, variable)) ||
                  satisfiable(*fix_variables(true).apply(formula, variable)),
              expected);
  }
  EXPECT_GT(unsatisfiable, 10);
  EXPECT_LT(unsatisfiable, 90);
}

bool is_false_in_threes(const std::string& text) {
  const Cnf formula = formula_of(text);
  for (std::size_t index = 0; index < formula.size(); ++index) {
    if (formula[index].size() != 3) return false;
  }
  return !satisfiable(formula);
}

TEST(ReduceDimacs, GetsPastWhereDeletionStallsWithAnyNumberOfJobs) {
  const std::string text = random_formula(1, 9, 90, false);
  ASSERT_TRUE(is_false_in_threes(text));
  const Reduction baseline = reduce_while("f.cnf", text, is_false_in_threes, {.ddmin = true});
  EXPECT_EQ(baseline.minimal_in, "clause");
  const Reduction reduction = reduce_while("f.cnf", text, [](const std::string& candidate) {
    expect_normal(candidate);
    return is_false_in_threes(candidate);
  });
  EXPECT_EQ(formula_of(reduction.content).size(), 8U);
  EXPECT_GT(formula_of(baseline.content).size(), 8U);
  EXPECT_EQ(reduction.minimal_in, "clause or literal");
  EXPECT_EQ(reduce_while("f.cnf", text, is_false_in_threes, {.jobs = 3}).content, reduction.content);
}

/// By trying both values of each variable, outermost first. Every variable is bound.
bool is_true(const Cnf& formula, std::size_t depth = 0, unsigned values = 0) {
  std::vector<std::pair<int, bool>> order;
  for (const Cnf::Block& block : formula.prefix) {
    for (const int variable : block.variables) order.emplace_back(variable, block.universal);
  }
  if (depth < order.size()) {
    const bool low = is_true(formula, depth + 1, values);
    const bool high = is_true(formula, depth + 1, values | 1U << order[depth].first);
    return order[depth].second ? low && high : low || high;
  }
  const auto holds_now = [values](int literal) {
    return ((values >> std::abs(literal) & 1) != 0) == (literal > 0);
  };
  for (std::size_t index = 0; index < formula.size(); ++index) {
    if (std::ranges::none_of(formula[index], holds_now)) return false;
  }
  return true;
}

TEST(CnfPasses, UniversalReductionKeepsTheTruthValue) {
  int reduced = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Cnf formula = formula_of(random_formula(seed, 6, 5, true) + "1 6 -6 0\n");
    const Cnf kept = *within({.innermost_existential = true}, formula);
    EXPECT_EQ(is_true(kept), is_true(formula)) << "seed " << seed;
    EXPECT_TRUE(kept.prefix.empty() || !kept.prefix.back().universal) << "seed " << seed;
    reduced += formula.prefix.back().universal ? 1 : 0;
  }
  EXPECT_GT(reduced, 30);
}

TEST(ReduceDimacs, KeepsTheRulesOfQdimacsThatTheInputKeeps) {
  const auto ends_universal = [](const std::string& text) {
    const Cnf formula = formula_of(text);
    return !formula.prefix.empty() && formula.prefix.back().universal;
  };
  const auto has_empty_clause = [](const std::string& text) { return holds(text, "\n0\n"); };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::string text = replace_all(random_formula(seed, 6, 40, true), "a 6 0", "e 6 0");
    const Reduction reduction = reduce_while("f.qdimacs", text, [&](const std::string& candidate) {
      EXPECT_FALSE(ends_universal(candidate) || has_empty_clause(candidate)) << candidate;
      return holds(candidate, "a ") == holds(text, "a ") &&
             satisfiable(formula_of(candidate)) == satisfiable(formula_of(text));
    });
    EXPECT_EQ(reduction.grammar, "QDIMACS");
  }
  EXPECT_EQ(reduce_while("f.qdimacs", "p cnf 2 2\ne 1 0\na 2 0\n1 2 0\n-1 -2 0\n", ends_universal).content,
            "p cnf 1 1\na 1 0\n1 0\n");
  EXPECT_EQ(reduce_while("f.qdimacs", "p cnf 1 2\ne 1 0\n1 0\n0\n", has_empty_clause).content,
            "p cnf 0 1\n0\n");
}

TEST(ReduceDimacs, KeepsACommentAndNumbersThatTheFailureNeeds) {
  const std::string text = "c title\nc --seed=4\np cnf 42 3\n3 9 0\n-42 7 0\n9 -3 0\n";
  const Reduction reduction = reduce_while("f.cnf", text, [](const std::string& candidate) {
    const bool strict = error_of([&] { formula_of(candidate); }).empty() &&
                        candidate == print_dimacs(parse_dimacs(candidate, "f"));
    return strict && holds(candidate, "c --seed=4\n") && holds(candidate, "\n-42");
  });
  EXPECT_EQ(reduction.content, "c --seed=4\np cnf 42 1\n-42 0\n");
  EXPECT_EQ(reduction.format, ReduceFormat::kText);
}

}  // namespace
}  // namespace misstep
