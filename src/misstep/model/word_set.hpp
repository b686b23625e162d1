#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/word.hpp"

namespace misstep {

[[nodiscard]] bool is_prefix(WordView prefix, WordView word);
[[nodiscard]] Word joined(WordView first, WordView second);

/// `words` in their order, without the empty word, repeats, or any that is a prefix of another.
[[nodiscard]] std::vector<Word> without_prefixes(std::vector<Word> words);

/// Throws `OutOfBudget`, naming `what`, if `bytes` is more than the budget allows.
void require_memory(std::size_t bytes, const Budget& budget, std::string_view what);

}  // namespace misstep
