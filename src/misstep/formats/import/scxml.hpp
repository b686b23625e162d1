#pragma once

#include <string>

#include "misstep/formats/import/xml.hpp"
#include "misstep/model/model.hpp"

namespace misstep::import {

/// Reads State Chart XML (W3C, 2015) as an acceptor of events. Refuses by name what a flat machine cannot do.
[[nodiscard]] Model read_scxml(const XmlElement& root, const std::string& file);

}  // namespace misstep::import
