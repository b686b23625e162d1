#pragma once

#include <string>

#include "misstep/discover/discover.hpp"
#include "misstep/formats/model_remarks.hpp"
#include "misstep/report/cases/explanation.hpp"

namespace misstep {

/// That the model is a guess, and its counts. They point into `discovery`.
[[nodiscard]] ModelRemarks discovery_remarks(const Discovery& discovery);

/// The size of the model and how many cases fit, and then the edits of those that do not. `file` is where the
/// model was written, if anywhere.
[[nodiscard]] std::string discovery_text(const Discovery& discovery, const std::string& file,
                                         const ExplanationView& view = {});
[[nodiscard]] std::string discovery_json(const Discovery& discovery, bool with_model);

}  // namespace misstep
