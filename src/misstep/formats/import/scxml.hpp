#pragma once

#include <string>

#include "misstep/formats/import/xml.hpp"
#include "misstep/model/model.hpp"

namespace misstep::import {

/// Reads State Chart XML (W3C, 2015) as an acceptor of events. Refuses `<invoke>` and outside I/O by name.
[[nodiscard]] Model read_scxml(const XmlElement& root, const std::string& file);

}  // namespace misstep::import
