#pragma once

#include <string>

#include "misstep/model/model.hpp"

namespace misstep::cli {

/// Reads a model, and tells the user what the reader had to assume.
[[nodiscard]] Model load_model(const std::string& path);

}  // namespace misstep::cli
