#pragma once

#include <span>
#include <string>

#include "misstep/game/inclusion.hpp"

namespace misstep {

/// What `misstep diff` prints. The models are those that were compared.
[[nodiscard]] std::string comparison_text(const Comparison& comparison, const Model& first,
                                          const Model& second);
[[nodiscard]] std::string comparison_json(const Comparison& comparison, const Model& first,
                                          const Model& second);

/// "tea", "tea or coffee", "tea, coffee or soup", safe for a terminal.
[[nodiscard]] std::string alternatives_text(std::span<const std::string> names);

}  // namespace misstep
