#include "misstep/model/word_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "misstep/base/error.hpp"

namespace misstep {

bool is_prefix(WordView prefix, WordView word) {
  return prefix.size() <= word.size() && std::equal(prefix.begin(), prefix.end(), word.begin());
}

Word joined(WordView first, WordView second) {
  Word word;
  word.reserve(first.size() + second.size());
  word.assign(first.begin(), first.end());
  word.insert(word.end(), second.begin(), second.end());
  return word;
}

std::vector<Word> without_prefixes(std::vector<Word> words) {
  std::vector<std::size_t> order(words.size());
  std::iota(order.rbegin(), order.rend(), 0);  // of equal words the first comes last, and stays
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return words[a] < words[b]; });
  for (std::size_t at = 1; at < order.size(); ++at) {
    if (is_prefix(words[order[at - 1]], words[order[at]])) words[order[at - 1]].clear();
  }
  std::erase_if(words, [](const Word& word) { return word.empty(); });
  return words;
}

void require_memory(std::size_t bytes, const Budget& budget, std::string_view what) {
  if (bytes > budget.memory())
    throw OutOfBudget(fmt::format("{} would need more than {} MiB", what, budget.memory() >> 20));
}

}  // namespace misstep
