#pragma once

#include "misstep/model/model.hpp"

namespace misstep {

/// `model` as a machine whose outputs a test can observe. An acceptor answers "1" on entering an accepting
/// state and "0" on entering another. Throws `InputError` if a test could observe nothing: no input is
/// defined at the start, or an acceptor marks no state.
[[nodiscard]] Model with_outputs(Model model);

/// Throws `InputError` if `model` is an acceptor that marks no state.
void require_answers(const Model& model);

}  // namespace misstep
