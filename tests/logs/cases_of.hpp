#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/formats/log/log_file.hpp"

namespace misstep {

/// The log in files of these names and texts, as "CASE: event event@label; CASE: …"; or the error. Paths lose
/// their folder.
std::string cases_of(const std::vector<std::pair<std::string, std::string>>& named,
                     const LogOptions& options = {});
std::string cases_of(const std::string& name, std::string_view text, const LogOptions& options = {});

}  // namespace misstep
