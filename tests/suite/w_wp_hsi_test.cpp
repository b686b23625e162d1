#include "misstep/suite/w_wp_hsi.hpp"

#include <gtest/gtest.h>

#include <set>

#include "misstep/model/word_set.hpp"
#include "support/machines.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

std::vector<Word> listed(const Suite& suite, Share share = {}) {
  std::vector<Word> tests;
  suite.for_each(
      [&](WordView test) {
        tests.emplace_back(test.begin(), test.end());
        return true;
      },
      share);
  return tests;
}

class Streamed : public testing::TestWithParam<Method> {};

TEST_P(Streamed, LetsNoWrongMachinePass) {
  int counting = 0;
  int redundant = 0;
  for (std::uint64_t seed = 0; seed < seed_count(360U); ++seed) {
    SCOPED_TRACE(seed);
    const Id extra = seed % 3;
    const Mealy machine = random_mealy(
        {.states = 1 + static_cast<Id>(seed / 6 % (5 - extra)), .defined = seed % 2 == 0 ? 1 : 0.6}, seed);
    const auto suite = make_suite(machine, {.method = GetParam(), .extra_states = extra});
    const std::vector<Word> tests = listed(*suite);
    counting += suite->method().ends_with("counting") ? 1 : 0;
    redundant += state_bound(machine, 0) < machine.state_count() ? 1 : 0;
    ASSERT_FALSE(find_impostor(machine, tests, state_bound(machine, extra)));
    ASSERT_EQ(without_prefixes(tests), tests);
    std::set<std::pair<State, Input>> taken;
    for (const Word& test : tests) {
      ASSERT_NE(machine.after(test), kNone);
      for (std::size_t at = 0; at < test.size(); ++at)
        taken.emplace(machine.after(WordView(test).first(at)), test[at]);
    }
    ASSERT_EQ(taken.size(), named(machine).edges.size());
  }
  EXPECT_GT(counting, 0);
  EXPECT_GT(redundant, 0);
}

TEST_P(Streamed, SharesAreDisjointAndEven) {
  for (const Id extra : {0, 4}) {
    const auto suite = make_suite(random_mealy({.states = 12, .inputs = 4}, 1),
                                  {.method = GetParam(), .extra_states = extra});
    std::vector<Word> all = listed(*suite);
    std::vector<Word> joined;
    for (std::uint64_t index = 0; index < 4; ++index) {
      const std::vector<Word> part = listed(*suite, {index, 4});
      EXPECT_NEAR(static_cast<double>(part.size()), static_cast<double>(all.size()) / 4,
                  1 + static_cast<double>(all.size()) / 100);
      joined.insert(joined.end(), part.begin(), part.end());
    }
    std::sort(all.begin(), all.end());
    std::sort(joined.begin(), joined.end());
    EXPECT_TRUE(joined == all);
    EXPECT_NEAR(suite->estimate().tests / static_cast<double>(all.size()), 1, 0.3);
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, Streamed, testing::Values(Method::kW, Method::kWp, Method::kHsi));

TEST(StreamedOrder, TestsForFewExtraStatesComeFirst) {
  const Mealy machine = random_mealy({.states = 8, .inputs = 3}, 2);
  const std::vector<Word> large = listed(*make_suite(machine, {.method = Method::kHsi, .extra_states = 3}));
  for (const Id extra : {0, 1, 2}) {
    const std::vector<Word> small =
        listed(*make_suite(machine, {.method = Method::kHsi, .extra_states = extra}));
    const auto early = large.begin() + static_cast<std::ptrdiff_t>(small.size() * 3 / 2);
    for (const Word& test : small) {
      ASSERT_TRUE(
          std::any_of(large.begin(), early, [&](const Word& longer) { return is_prefix(test, longer); }));
    }
  }
}

}  // namespace
}  // namespace misstep
