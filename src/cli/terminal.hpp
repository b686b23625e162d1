#pragma once

#include <string>
#include <string_view>

#include "cli/options.hpp"
#include "misstep/base/budget.hpp"

namespace misstep::cli {

/// The supervisor of all that the program does. Notes and progress go to standard error.
[[nodiscard]] Supervisor& terminal();

/// From now on, shows progress in place, at most five times a second.
void show_progress();
/// Erases the progress line, if one is shown.
void clear_progress();

/// The library names an option as "`date_order dmy`". From now on, notes spell those of `options` as they are
/// typed: "--date-order dmy".
void spell_as_flags(const Options& options);

/// Writes a remark for the user on standard error.
void note(const std::string& text);
/// Writes to standard output, below any progress line.
void print(std::string_view text);
/// Writes to the file `path`, or for "" and "-" prints.
void write_output(const std::string& path, std::string_view text);

}  // namespace misstep::cli
