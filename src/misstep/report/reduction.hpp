#pragma once

#include <string>

#include "misstep/reduce/reduce_file.hpp"

namespace misstep {

[[nodiscard]] std::string reduction_text(const FileReduction& result);
[[nodiscard]] std::string reduction_json(const FileReduction& result);

}  // namespace misstep
