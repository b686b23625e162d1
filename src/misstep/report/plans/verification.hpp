#pragma once

#include <string>

#include "misstep/model/model.hpp"
#include "misstep/suite/verify.hpp"

namespace misstep {

/// The impostor under the names of `model`. A second imitation of a state is told from the first by a prime.
[[nodiscard]] Model impostor_model(const PlainModel& model, const Impostor& impostor);

[[nodiscard]] std::string verification_text(const PlainModel& model, const Verification& result);
[[nodiscard]] std::string verification_json(const PlainModel& model, const Verification& result);

}  // namespace misstep
