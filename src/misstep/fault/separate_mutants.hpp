#pragma once

#include <optional>

#include "misstep/base/budget.hpp"
#include "misstep/fault/mutants.hpp"

namespace misstep {

/// A shortest word that `model` defines and on which two mutants answer differently, taking open events as
/// ignored. Failing that, a shortest that ends in an event which only one leaves open. Nothing if a search of
/// a bounded size finds neither. Throws `OutOfBudget`.
[[nodiscard]] std::optional<Word> separate_mutants(Mutants& mutants, FaultView a, FaultView b,
                                                   const Mealy& model, const Budget& budget);

}  // namespace misstep
