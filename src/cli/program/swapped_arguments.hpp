#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace misstep::cli {

/// If `error` comes of giving the model in the wrong place: a line that says so, after a line break.
[[nodiscard]] std::string swap_hint(std::span<char* const> arguments, const Context& context,
                                    std::string_view error);

}  // namespace misstep::cli
