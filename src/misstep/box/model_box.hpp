#pragma once

#include <cstdint>
#include <memory>

#include "misstep/box/box.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// Plays `model` as a system that is given `inputs`. Where the model has a choice, it chooses by `seed`.
/// An input that the model leaves open is answered with `Box::kSilence`, and changes nothing. An acceptor
/// answers "1" in an accepting state and "0" elsewhere.
[[nodiscard]] std::unique_ptr<Box> model_box(Model model, const Names& inputs, std::uint64_t seed = 0,
                                             bool observe_states = false);

}  // namespace misstep
