#pragma once

#include <string>

#include "misstep/base/budget.hpp"
#include "misstep/model/hierarchy.hpp"

namespace misstep::cli {

/// Reads a model, and tells the user what the reader had to assume.
[[nodiscard]] Model load_model(const std::string& path);

/// The same, with modules flattened and variables expanded. Each edge keeps the line of its original.
[[nodiscard]] Model load_plain_model(const std::string& path, const Budget& budget);

/// The same, with its modules as they are.
[[nodiscard]] Hierarchy load_hierarchy(const std::string& path);

}  // namespace misstep::cli
