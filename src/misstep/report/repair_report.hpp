#pragma once

#include <string>

#include "misstep/repair/repair_model.hpp"

namespace misstep {

/// Why there is no repair, or why the best is not proved least, as a sentence. Empty if it is.
[[nodiscard]] std::string repair_reason(const RecordedRuns& runs, const ModelRepairs& result);

[[nodiscard]] std::string repair_text(const Model& model, const RecordedRuns& runs,
                                      const ModelRepairs& result);
[[nodiscard]] std::string repair_json(const Model& model, const RecordedRuns& runs,
                                      const ModelRepairs& result);

}  // namespace misstep
