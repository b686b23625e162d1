#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/identify/survey.hpp"

namespace misstep {

/// A model as drawn, and the survey of its plain form if that could be made.
struct ModelInfo {
  Model model;
  std::optional<Survey> survey;
  Id plain_states = 0;
  std::string not_surveyed;  ///< why not
};

[[nodiscard]] ModelInfo inspect(Model model, const Budget& budget = Budget());
[[nodiscard]] std::string info_text(const ModelInfo& info);
[[nodiscard]] std::string info_json(const ModelInfo& info);

[[nodiscard]] std::string separation_text(const Model& model, State p, State q,
                                          const std::optional<Word>& word);
[[nodiscard]] std::string separation_json(const Model& model, const std::optional<Word>& word);
[[nodiscard]] std::string word_set_text(const Model& model, const std::vector<Word>& words);
[[nodiscard]] std::string word_set_json(const Model& model, const std::vector<Word>& words);

}  // namespace misstep
