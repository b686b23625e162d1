#pragma once

#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/model.hpp"

// Minimising and separating for a plain deterministic model of any kind. A state of an acceptor or a Moore
// machine shows an output of its own, so the empty word can separate two of them.

namespace misstep {

/// The table of `model`. If its states have outputs, there is one more input, which shows that output.
[[nodiscard]] Mealy telling_table(const PlainModel& model);

/// `model` without unreachable states, and with each class of equivalent ones as its nearest member.
[[nodiscard]] Model minimal_model(const PlainModel& model, const Budget& budget = Budget());

/// A shortest word that `p` and `q` both define and answer differently.
[[nodiscard]] std::optional<Word> separating_word(const PlainModel& model, State p, State q,
                                                  const Budget& budget = Budget());
/// Words that together separate every two states that can be separated.
[[nodiscard]] std::vector<Word> separating_set(const PlainModel& model, const Budget& budget = Budget());

}  // namespace misstep
