#pragma once

#include <optional>

#include "misstep/learn/learner.hpp"

namespace misstep {

/// Oracle that a box counts: after `prefix`, each `loop` leads to a state that it has not been in.
struct Growth {
  enum class Kind {
    kReplies,  ///< the outputs are new every time; `replies` has the first few
    kNesting,  ///< it takes about as many of `undo` to change the output; `replies` has it before and after
    kChain,    ///< the learner has met that many states along the way
  };

  Kind kind = Kind::kChain;
  Word prefix;
  Word loop;
  Word undo;
  Word replies;
  std::size_t states = 0;  ///< the box has at least this many
};

/// A count that passes this is taken to be endless, so a box may still count to a byte.
inline constexpr std::size_t kEndlessCount = 512;

/// Takes the piece that access words repeat most, if any does so four times, and asks the box whether it goes
/// on counting it. The runs grow eightfold only while it does, so a finite box pays about a hundred inputs.
[[nodiscard]] std::optional<Growth> find_growth(Oracle& oracle, const Hypothesis& hypothesis);

}  // namespace misstep
