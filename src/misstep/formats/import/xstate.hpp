#pragma once

#include <string>
#include <string_view>

#include "misstep/formats/import/constants.hpp"
#include "misstep/model/model.hpp"

namespace misstep::import {

/// Reads a JSON model: the config of an XState machine (version 5) if it has "states", and else
/// GraphWalker's. XState's named actions are outputs, and its named guards stay in the input's name.
[[nodiscard]] Model read_json_model(std::string_view text, const std::string& file,
                                    const Constants& constants = {});

}  // namespace misstep::import
