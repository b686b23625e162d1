#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/dot/syntax.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// The model that a graph draws, by the conventions of docs/models.md. `Model::Edge::origin` is an index
/// into `graph.edges`.
[[nodiscard]] Model model_of_dot(const DotGraph& graph, const std::string& file,
                                 const std::vector<std::string>& constants = {});

[[nodiscard]] Model read_dot(std::string_view text, const std::string& file,
                             const std::vector<std::string>& constants = {});

}  // namespace misstep
