#pragma once

#include <string>

#include "misstep/formats/model_remarks.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// A Mermaid state diagram that reads back as the same machine, whatever its names hold. A Moore machine's
/// outputs stand on its edges. Throws `InputError` for what Mermaid cannot say: a stack, a module, a scenario
/// or a price.
[[nodiscard]] std::string write_mermaid(const Model& model, const ModelRemarks& remarks = {});

}  // namespace misstep
