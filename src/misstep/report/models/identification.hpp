#pragma once

#include <string>

#include "misstep/identify/identify.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// What `misstep identify` prints. `model` names the machine that `result` is about.
[[nodiscard]] std::string identification_text(const PlainModel& model, const Identification& result);
[[nodiscard]] std::string identification_json(const PlainModel& model, const Identification& result);

/// The tree as DOT. Of a large one the top is drawn, and the cuts are marked.
[[nodiscard]] std::string adaptive_drawing(const Model& model, const AdaptiveSequence& tree);

}  // namespace misstep
