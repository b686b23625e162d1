#pragma once

#include <set>

#include "support/machines.hpp"

namespace misstep {

/// A machine that has from one to `most_choices` distinct transitions wherever it defines an input. Its
/// states, inputs and outputs are numbered as by `named`, and some states may be out of reach.
Model random_choices(const Shape& shape, Id most_choices, Random& random);

using StateSet = std::set<State>;

/// Where `model` may be after answering `input` with `output` in one of `states`.
StateSet states_after(const Model& model, const StateSet& states, Input input, Output output);
/// Whether each of `states` has a transition for `input`.
bool all_define(const Model& model, const StateSet& states, Input input);
bool can_answer(const Model& model, WordView inputs, WordView outputs);

}  // namespace misstep
