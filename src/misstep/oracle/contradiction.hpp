#pragma once

#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/model/word.hpp"

namespace misstep {

/// Two runs with the same inputs, whose outputs differ only in the last.
struct Disagreement {
  Run first;
  Run second;
};

/// `inputs` may go on beyond the first place at which `first` and `second` differ.
[[nodiscard]] Disagreement disagreement(WordView inputs, WordView first, WordView second);

/// The system answered one input word in two ways.
class Contradiction : public NoVerdict {
 public:
  explicit Contradiction(Disagreement both)
      : NoVerdict("the system gave two answers to the same inputs"), runs(std::move(both)) {}
  Contradiction(WordView inputs, WordView first, WordView second)
      : Contradiction(disagreement(inputs, first, second)) {}

  Disagreement runs;
};

}  // namespace misstep
