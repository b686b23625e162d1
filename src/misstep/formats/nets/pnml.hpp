#pragma once

#include <string>

#include "misstep/formats/import/xml.hpp"
#include "misstep/formats/nets/net_file.hpp"

namespace misstep {

/// Reads a place/transition net in PNML, with the silent transitions and the inhibitor, reset and read arcs
/// that tools add to it. A marking that neither the file nor `options` gives is one token in the only place
/// that no arc enters, or leaves; that is noted. Without such a last place, the net has no final marking.
[[nodiscard]] PetriNet read_pnml(const import::XmlElement& root, const std::string& path,
                                 const NetOptions& options);

}  // namespace misstep
