#pragma once

#include <memory>
#include <span>

#include "cli/command.hpp"

namespace misstep::cli {

/// The command that `arguments` ask for, with its options and `context` set. Null if they asked for help or
/// the version, which has then been printed. Throws `UsageError`.
[[nodiscard]] std::unique_ptr<Command> parse_command_line(std::span<char* const> arguments, Context& context);

}  // namespace misstep::cli
