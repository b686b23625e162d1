#include "misstep/reduce/shrink_word.hpp"

#include <algorithm>

#include "misstep/base/error.hpp"
#include "misstep/reduce/shrinker.hpp"

namespace misstep {
namespace {

/// In a word up to this long, runs of every length are tried. In a longer one, only short loops are.
constexpr std::size_t kShortWord = 24;
constexpr std::size_t kShortLoop = 4;

std::string word_bytes(const Word& word) {
  return {reinterpret_cast<const char*>(word.data()), word.size() * sizeof(Id)};
}

Word word_of(std::string_view bytes) {
  Word word(bytes.size() / sizeof(Id));
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(word.data()));
  return word;
}

/// Removes `length` inputs in a row, from any position.
Pass<Word> runs_of(std::size_t length) {
  return {"loops", [length](const Word& word) { return word.size() < length ? 0 : word.size() - length + 1; },
          [length](const Word& word, Chunk at) { return without(word, {at.begin, at.begin + length}); }};
}

bool remove_a_loop(Shrinker<Word>& shrinker) {
  const std::size_t size = shrinker.best().size();
  for (std::size_t length = 1; length <= (size <= kShortWord ? size : kShortLoop); ++length) {
    if (shrinker.each(runs_of(length))) return true;
  }
  return false;
}

}  // namespace

Word shrink_word(Word failing, const FirstFailing& first_failing, std::size_t width, const Budget& budget) {
  Word needed;
  const BatchTest test = [&](std::span<const std::string> contents) -> std::optional<std::size_t> {
    std::vector<Word> words;
    for (const std::string& bytes : contents) words.push_back(word_of(bytes));
    std::optional<FailingWord> found = first_failing(words);
    if (!found) return std::nullopt;
    needed = std::move(found->needed);
    return found->index;
  };
  CandidateRunner runner(test, budget, width);
  Shrinker<Word> shrinker(std::move(failing),
                          {.content = word_bytes,
                           .weight = [](const Word& word) { return Weight{word.size()}; },
                           .kept = [&needed](Word& word) { word = needed; }},
                          runner);
  const Pass<Word> inputs{"inputs", [](const Word& word) { return word.size(); }, without<Word>};
  try {
    while (shrinker.halve({inputs}) && shrinker.best().size() > kShortWord) {
    }
    while (remove_a_loop(shrinker)) {
    }
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): the best so far is the answer
  }
  return shrinker.best();
}

}  // namespace misstep
