#pragma once

#include <string>
#include <vector>

#include "support/program.hpp"

namespace misstep {

/// A page or an SVG file in a window of its own.
struct Window {
  std::string file;  ///< in the test's folder, maybe with a # part
  std::string style = "width: 1300px; height: 800px";
};

/// Opens `windows` in Chromium, runs `script`, and returns what it passed to `say`. An error in any script is
/// said too. browser.js has the words that it can use.
std::vector<std::string> said_in(const Files& files, const std::vector<Window>& windows,
                                 const std::string& script);

}  // namespace misstep
