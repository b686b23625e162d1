#pragma once

#include "cli/command.hpp"

namespace misstep::cli {

/// Throws `UsageError` if a file that the command would write is also one that it reads or runs, or is
/// written twice. A file that another names, such as a module, is refused when it is read.
/// `Options::Entry::may_replace` allows an exception.
void refuse_overwriting(const Options& options, const Context& context);

}  // namespace misstep::cli
