#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "misstep/base/error.hpp"
#include "misstep/base/random.hpp"
#include "misstep/reduce/shrink_word.hpp"
#include "misstep/reduce/shrinker.hpp"

namespace misstep {
namespace {

using Prefix = std::optional<std::size_t>;

Word ascending(std::size_t size) {
  Word word(size);
  std::iota(word.begin(), word.end(), 0);
  return word;
}

/// The length of the shortest prefix of `word` that has `wanted` as a subsequence.
Prefix prefix_with(WordView word, WordView wanted) {
  std::size_t found = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (word[at] == wanted[found]) ++found;
    if (found == wanted.size()) return at + 1;
  }
  return std::nullopt;
}

TEST(CandidateRunner, GivesTheFirstInterestingCandidateForAnyNumberOfJobs) {
  for (const std::size_t jobs : {1, 2, 7}) {
    CandidateRunner runner(
        [](std::string_view content, const std::atomic<bool>&) {
          return content.ends_with('7') && content.size() > 1 ? Interest::kYes : Interest::kNo;
        },
        Budget(), jobs);
    const auto decimal = [](std::size_t index) { return std::to_string(index); };
    EXPECT_EQ(runner.first_interesting(100, decimal), 17U);
    EXPECT_EQ(runner.first_interesting(17, decimal), std::nullopt);
  }
}

TEST(CandidateRunner, RemembersRejectionsAndWhichOfThemProvedNothing) {
  int runs = 0;
  CandidateRunner runner(
      [&runs](std::string_view content, const std::atomic<bool>&) {
        ++runs;
        return content == "hangs" ? Interest::kUnknown : Interest::kNo;
      },
      Budget());
  for (const char* const content : {"dull", "hangs", "dull", "hangs"})
    EXPECT_FALSE(runner.interesting(content));
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(runner.doubts(), 2U);
}

TEST(Shrinker, HalvingNeedsFewerTestsThanDdmin) {
  const std::string needed = "dhkpw";
  std::string text;
  for (std::size_t at = 0; at < 1000; ++at) text += static_cast<char>('A' + mix(at) % 26);
  for (std::size_t at = 0; at < needed.size(); ++at) text[97 + 191 * at] = needed[at];
  const auto runs_of = [&](bool ddmin) {
    int runs = 0;
    CandidateRunner runner(
        [&](std::string_view content, const std::atomic<bool>&) {
          ++runs;
          const auto held = [content](char c) { return content.find(c) != std::string_view::npos; };
          return std::all_of(needed.begin(), needed.end(), held) ? Interest::kYes : Interest::kNo;
        },
        Budget());
    Shrinker<std::string> shrinker(text,
                                   {[](const std::string& value) { return value; },
                                    [](const std::string& value) { return Weight{value.size()}; }},
                                   runner);
    const Pass<std::string> bytes{"bytes", [](const std::string& value) { return value.size(); },
                                  without<std::string>};
    ddmin ? shrinker.ddmin(bytes) : static_cast<void>(shrinker.halve({bytes}));
    EXPECT_EQ(shrinker.best(), needed);
    return runs;
  };
  EXPECT_LE(runs_of(false), 2 * 5 * 8);  // 2 k log(n / k)
  EXPECT_LT(2 * runs_of(false), runs_of(true));
}

/// `fails` gives the length of a word's prefix that shows the failure.
Word shrunk(Word failing, const std::function<Prefix(WordView)>& fails, const Budget& budget = Budget()) {
  const auto first_failing = [&](std::span<const Word> words) -> std::optional<FailingWord> {
    const Prefix length = fails(words[0]);
    if (!length) return std::nullopt;
    return FailingWord{0, {words[0].begin(), words[0].begin() + std::min(*length, words[0].size())}};
  };
  return shrink_word(std::move(failing), first_failing, 1, budget);
}

TEST(ShrinkWord, FindsTheNeededInputsAndAsksNothingTwice) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Word word = ascending(1 + random.below(200));
    Word wanted = word;
    std::erase_if(wanted, [&](Id input) { return input != word.back() && !random.chance(0.05); });
    std::set<Word> asked;
    const auto fails = [&](WordView candidate) {
      EXPECT_TRUE(asked.emplace(candidate.begin(), candidate.end()).second);
      return prefix_with(candidate, wanted);
    };
    EXPECT_EQ(shrunk(word, fails), wanted);
  }
}

TEST(ShrinkWord, RemovesALoopThatOnlyGoesWhole) {
  // 1 opens, 2 counts modulo 5, and 3 fails when it is open and the count is 0.
  const auto fails = [](WordView word) -> Prefix {
    const bool framed = word.size() > 1 && word.front() == 1 && word.back() == 3;
    return framed && std::count(word.begin(), word.end(), 2) % 5 == 0 ? Prefix(word.size()) : std::nullopt;
  };
  EXPECT_EQ(shrunk({1, 2, 2, 2, 2, 2, 3}, fails), (Word{1, 3}));
}

TEST(ShrinkWord, KeepsTheBestSoFarWhenTheBudgetRunsOut) {
  const Word wanted{3, 20};
  int runs = 0;
  const Word best = shrunk(ascending(100), [&](WordView word) {
    if (++runs > 3) throw OutOfBudget("no more");
    return prefix_with(word, wanted);
  });
  EXPECT_EQ(best, ascending(21));
  EXPECT_EQ(shrunk(wanted, [](WordView) { return Prefix(0); }, Budget(-1)), wanted);
}

}  // namespace
}  // namespace misstep
