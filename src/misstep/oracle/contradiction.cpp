#include "misstep/oracle/contradiction.hpp"

#include "misstep/oracle/pool.hpp"

namespace misstep {

Disagreement disagreement(WordView inputs, WordView first, WordView second) {
  const std::size_t length = agreement(first, second) + 1;
  const auto cut = [&](WordView word) { return Word(word.begin(), word.begin() + length); };
  return {{cut(inputs), cut(first)}, {cut(inputs), cut(second)}};
}

}  // namespace misstep
