#pragma once

#include <string>
#include <string_view>

#include "misstep/model/model.hpp"

namespace misstep {

/// Reads KISS2, the format of the MCNC circuits. A `-` in an input stands for both bits and `*` for every
/// state; an output is a name as it stands.
[[nodiscard]] Model read_kiss(std::string_view text, const std::string& file);

}  // namespace misstep
