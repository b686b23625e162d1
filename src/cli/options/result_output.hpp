#pragma once

#include <functional>
#include <string>

#include "misstep/base/budget.hpp"

namespace misstep::cli {

/// Whether `path` ends as a picture's or a DOT file's name does.
[[nodiscard]] bool names_a_drawing(const std::string& path);

/// The `-o` of a command whose result can be drawn: writes `text` to `path`, or if that names a drawing,
/// prints `text` and draws the DOT that `drawing` makes.
void write_result(const std::string& path, const std::string& text,
                  const std::function<std::string()>& drawing, const Budget& budget);

}  // namespace misstep::cli
