#pragma once

#include <string>

#include "misstep/formats/model_remarks.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// DOT that Graphviz accepts and that reads back as `model`, whatever its names hold.
[[nodiscard]] std::string write_dot(const Model& model, const ModelRemarks& remarks = {});

/// What stands between the brackets of an edge: `label="coin / beep", guard="n < 9"`.
[[nodiscard]] std::string dot_edge_attributes(const Model& model, const Model::Edge& edge);

}  // namespace misstep
