#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/report/models/model_info.hpp"

namespace misstep {

[[nodiscard]] std::string info_text(const ModelInfo& info);
[[nodiscard]] std::string info_json(const ModelInfo& info);

[[nodiscard]] std::string separation_text(const PlainModel& model, State p, State q,
                                          const std::optional<Word>& word);
[[nodiscard]] std::string separation_json(const Model& model, const std::optional<Word>& word);
[[nodiscard]] std::string word_set_text(const Model& model, const std::vector<Word>& words);
[[nodiscard]] std::string word_set_json(const Model& model, const std::vector<Word>& words);

}  // namespace misstep
