#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/identify/survey.hpp"

namespace misstep {

/// A model as drawn, and the survey of its plain form if that could be made.
struct ModelInfo {
  Model model;
  std::vector<std::string> active;  ///< the innermost states once it has started, sorted
  /// What often comes of a file that was misread or misdrawn. The kinds are "no_inputs", "no_way" (from the
  /// start) and "dead" (an arrow that nothing can take).
  std::vector<Remark> signs;
  std::size_t more_signs = 0;
  std::optional<Survey> survey;
  Id plain_states = 0;
  std::string not_surveyed;  ///< why not
};

[[nodiscard]] ModelInfo inspect(Model model, const Budget& budget = Budget());

}  // namespace misstep
